"""One moment of the workspace. All views draw the same frame, so they agree with each other."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mlpsim.data.problem import Problem, Score
from mlpsim.data.scaling import Floats
from mlpsim.experiment import unit_pictures
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.examples.filter import ExampleFilter
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.sealed_test import TestCurve
from mlpsim.experiment.selection import Probe, Unit
from mlpsim.experiment.shown_error import ShownError, shown_error
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Frame:
    revision: int
    project: Project
    evaluation: Evaluation
    display: Display
    example: int
    unit: Unit | None
    probe: Probe | None
    example_filter: ExampleFilter | None
    locked: frozenset[str]  # the settings and buttons that a walkthrough has locked
    splits_on_offer: list[str]
    test_score: Score | None  # once it is revealed
    test_curve: TestCurve | None  # if it is on show
    wants_test_curve: bool
    path: Path | None  # the project's file
    can_undo: bool
    partner: "Frame | None" = None  # the same moment with the other side of a pair open

    @classmethod
    def of(cls, workspace: Workspace) -> "Frame":
        frame, other = cls._of_open_side(workspace), workspace.seen_from_partner()
        return replace(frame, partner=cls._of_open_side(other)) if other else frame

    @classmethod
    def _of_open_side(cls, workspace: Workspace) -> "Frame":
        return cls(
            workspace.revision,
            workspace.project,
            workspace.evaluation,
            workspace.display,
            workspace.example,
            workspace.unit,
            workspace.probe,
            workspace.example_filter,
            workspace.locked,
            workspace.splits_on_offer,
            workspace.test_score,
            workspace.test_curve if workspace.display.test_curve else None,
            workspace.wants_test_curve,
            workspace.path,
            workspace.can_undo,
        )

    def of_side(self, side: int) -> "Frame":
        """Return the frame from which this side of a pair is drawn."""
        return self.partner if self.partner and side != self.project.open_side else self

    def only_trained_since(self, earlier: "Frame") -> bool:
        """Return whether the user has changed nothing since the earlier frame."""
        mine, theirs = (
            (f.display, f.example, f.unit, f.example_filter, f.evaluation.split, f.run.experiment)
            for f in (self, earlier)
        )
        same = self.problem is earlier.problem and self.probe is earlier.probe and mine == theirs
        same = same and (self.partner is None or self.revision == earlier.revision)
        return same and self.run.presented >= earlier.run.presented

    @property
    def run(self) -> Run:
        return self.evaluation.run

    @property
    def problem(self) -> Problem:
        return self.run.problem

    @cached_property
    def shown_error(self) -> ShownError:
        """The error that the curves and the figures show."""
        return shown_error(self.project.whole_runs, self.display.squared_error)

    @property
    def kind(self) -> unit_pictures.InputKind:
        return unit_pictures.input_kind(self.problem.dataset)

    @property
    def inputs(self) -> Floats:
        """The selected example's inputs, unscaled, with whatever the user has done to them."""
        return self.probe.inputs if self.probe else self.problem.dataset.inputs[self.example]

    @cached_property
    def values(self) -> list[Floats]:
        """The inputs' and then each layer's values for the selected example."""
        network = self.evaluation.network
        values = self.evaluation.values(self.inputs[None])[0]
        return [values[: network.inputs], *(values[units] for units in network.places)]
