"""What is on display of the open project: the evaluation, the selection and the looks at the test set."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from mlpsim.data.dataset import TEST
from mlpsim.data.problem import Score
from mlpsim.data.scaling import Floats
from mlpsim.errors import InputError
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.examples.filter import ExampleFilter
from mlpsim.experiment.examples.mistakes import most_telling_grouping
from mlpsim.experiment.hidden_space.edited_picture import EditedPicture
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.sealed_test import RevealedScore, TestCurve
from mlpsim.experiment.selection import Probe, Unit
from mlpsim.experiment.side_by_side.differences import data_difference
from mlpsim.experiment.view_options.display import Display


class ProjectOnDisplay:
    """The open project as the user sees it. Test examples stay out of sight until a counted look.

    Nothing here changes a run. `Workspace` adds the edits, Undo and saving.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self.display = Display()
        self.locked: frozenset[str] = frozenset()  # the settings and buttons that a walkthrough holds still
        self._evaluation: Evaluation | None = None
        self._partner_evaluation: Evaluation | None = None
        self._forget_selection_and_looks()

    def _forget_selection_and_looks(self) -> None:
        self._revealed: RevealedScore | None = None
        self._test_curve: TestCurve | None = None
        self.wants_test_curve = False  # the window computes it in the background
        self._example_filter: ExampleFilter | None = None
        self._example: int | None = None
        self._unit: Unit | None = None
        self._probe: Probe | None = None
        self._probed_example = 0

    @property
    def run(self) -> Run:
        return self.project.run

    @property
    def evaluation(self) -> Evaluation:
        """What the weights on display make of the examples on display."""
        run, evaluation = self.run, self._evaluation
        revealed = self._revealed_to_list
        if self.display.split == "test" and revealed and revealed.examples_seen:
            best, split = run.keeps_best, "test"  # no other weights were revealed
        elif len(run.problem.validation):
            best = self.display.weights == "best"
            split = "train" if self.display.split == "train" else "validation"
        else:
            best, split = False, "train"
        # A threshold acts only while it is in sight.
        shows_threshold = self.display.by_class and self.display.tab == "train" and not self.project.partner
        threshold = self.display.decision_threshold if shows_threshold else None
        wanted = Evaluation(run, best, split, self.display.positive_class, threshold)
        if evaluation is None or not evaluation.is_like(wanted):
            evaluation = self._evaluation = wanted
        return evaluation

    @property
    def example(self) -> int:
        """The dataset's row that is run through the network."""
        if self._example is None or self._is_sealed(self._example):
            return int(self.evaluation.part.rows[0])
        return self._example

    @property
    def probe(self) -> Probe | None:
        """The selected example as the user has altered it, unless that example is sealed."""
        return None if self._probe is None or self._is_sealed(self._probed_example) else self._probe

    @property
    def example_filter(self) -> ExampleFilter | None:
        """The choice of examples to list. It ends when the examples change."""
        chosen = self._example_filter
        return chosen if chosen and chosen.problem is self.run.problem else None

    @property
    def unit(self) -> Unit | None:
        """The selected unit, if the network on display has it. The best weights may have fewer units."""
        if (unit := self._unit) is None:
            return None
        layers = self.evaluation.network.layers
        return unit if unit.layer < len(layers) and unit.number < layers[unit.layer].units else None

    @property
    def example_chosen(self) -> bool:
        return self._example is not None

    @property
    def test_score(self) -> Score | None:
        """The test score, which is known only after a look, and until the weights change."""
        revealed = self._revealed_for(self.run)
        return revealed.score if revealed else None

    @property
    def splits_on_offer(self) -> list[str]:
        """The splits whose examples can be put on display."""
        splits = ["validation", "train"] if len(self.run.problem.validation) else ["train"]
        revealed = self._revealed_to_list
        if revealed and (revealed.examples_seen or "reveal" not in self.locked):
            splits.append("test")
        return splits

    @property
    def test_curve(self) -> TestCurve | None:
        """The test curve, which is known only after a look, and until the run goes on or is changed."""
        curve = self._test_curve
        return curve if curve and curve.belongs_to(self.project.whole_run) else None

    def seen_from_partner(self) -> Self | None:
        """Return a copy in which the other side is open, from which to draw it, or None without a pair."""
        if self.project.partner is None:
            return None
        other = copy.copy(self)
        other._turn_to(self.project.partner.side)
        self._partner_evaluation = other.evaluation
        return other

    def check_unlocked(self, *names: str) -> None:
        """Raise InputError if any of these settings or buttons is locked."""
        controls = self.run.experiment.controls()
        for name in names:
            if name in self.locked:
                label = controls[name].label if name in controls else name.replace("-", " ").capitalize()
                raise InputError(f"{label} is locked at this point of the walkthrough.")

    def show(self, changes: Mapping[str, Any]) -> None:
        """Change what is on display. Asking for more of the test set has no effect before Reveal."""
        display = self.display.updated(changes)
        if "split" in changes and display.split == "test":
            self._look_at_test_examples()
        wants_other_weights = "weights" in changes and (display.weights == "best") != self.evaluation.best
        if wants_other_weights and "split" not in changes and self.evaluation.split == "test":
            display = display.updated({"split": "validation"})  # those weights were not revealed
        if "test_curve" in changes:
            wanted = display.test_curve and self.test_curve is None and self.test_score is not None
            if wanted:
                self.check_unlocked("reveal")
            self.wants_test_curve = wanted
        opens_breakdown = display.break_down and not self.display.break_down
        self.display = display
        if opens_breakdown and "break_down_by" not in changes:
            self.display = display.updated({"break_down_by": most_telling_grouping(self.evaluation)})

    def select_example(self, row: int) -> None:
        self._example, self._probe = row, None

    def filter_examples(self, chosen: ExampleFilter | None) -> None:
        """List only the chosen examples, and select the worst of them. None lists them all again."""
        self._example_filter, evaluation = chosen, self.evaluation
        if chosen and chosen.problem is evaluation.run.problem and len(places := chosen.places(evaluation)):
            self.select_example(int(evaluation.part.rows[places[0]]))

    def alter_example(self, inputs: Floats | None, edits: EditedPicture | None = None) -> None:
        """Show the selected example with other inputs. None puts it back as it is."""
        self._probe = None if inputs is None else Probe(inputs, edits)
        self._probed_example = self.example

    def select_unit(self, unit: Unit | None) -> None:
        self._unit = unit

    def look_at_test(self) -> Score:
        self.check_unlocked("reveal")
        self.project, score = self.project.tested()
        if self._revealed_for(self.run) is None:
            self._revealed = RevealedScore(self.run.final_network, self.run.problem, score)
        return score

    def count_look(self) -> None:
        """Count a look at the test set other than Reveal, unless a walkthrough has locked Reveal."""
        self.check_unlocked("reveal")
        self.project = self.project.with_another_look()

    def look_at_test_curve(self, curve: TestCurve) -> None:
        """Show the curve and count the look, unless it is not wanted any more or the run has changed."""
        wanted, self.wants_test_curve = self.wants_test_curve, False
        if wanted and curve.belongs_to(self.project.whole_run):
            self.count_look()
            self._test_curve = curve

    def _turn_to(self, side: int) -> None:
        """Open the other side. The selected example stays selected if both sides have the same examples."""
        old, self.project = self.run.problem, self.project.with_open_side(side)
        self._evaluation, self._partner_evaluation = self._partner_evaluation, self._evaluation
        self._unit = None
        has_selection = self._example is not None or self._probe is not None
        if has_selection and old is not self.run.problem and data_difference(old, self.run.problem):
            self._example, self._probe = None, None

    def _revealed_for(self, run: Run) -> RevealedScore | None:
        revealed = self._revealed
        return revealed if revealed and revealed.belongs_to(run) else None

    @property
    def _revealed_to_list(self) -> RevealedScore | None:
        """The look that lets test examples be listed. A pair lists none, as a look is for one network."""
        return None if self.project.partner else self._revealed_for(self.run)

    def _look_at_test_examples(self) -> None:
        """Count a look at the revealed network's answers to the test examples, the first time only."""
        revealed = self._revealed_to_list
        if revealed and not revealed.examples_seen:
            self.count_look()
            self._revealed = replace(revealed, examples_seen=True)

    def _is_sealed(self, row: int) -> bool:
        """Return whether this is a test example that the network on display must not answer."""
        evaluation = self.evaluation
        return evaluation.split != "test" and bool(evaluation.run.problem.split[row] == TEST)
