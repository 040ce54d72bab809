"""What the step-by-step page is looking at, and the commands that move it on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlpsim.data.dataset import PARTS
from mlpsim.errors import InputError
from mlpsim.experiment.backprop_steps import names
from mlpsim.experiment.backprop_steps.notations import NOTATIONS, Notation
from mlpsim.experiment.backprop_steps.stages import Stage, stage_called, stages
from mlpsim.experiment.backprop_steps.trace import Trace, Weight
from mlpsim.experiment.backprop_steps.update import Update
from mlpsim.experiment.backprop_steps.weight_edits import set_weight
from mlpsim.experiment.dropout import factors_in_this_epoch
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.run import Run
from mlpsim.experiment.selection import Probe, Unit
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning import minimized_error
from mlpsim.learning.state import shift_reach
from mlpsim.network.network import Network


@dataclass(frozen=True, eq=False)
class CurrentStage:
    evaluation: Evaluation
    display: Display
    example: int
    selected: Unit | None
    probe: Probe | None

    @classmethod
    def of(cls, workspace: Workspace) -> "CurrentStage":
        return cls(
            workspace.evaluation, workspace.display, workspace.example, workspace.unit, workspace.probe
        )

    @property
    def run(self) -> Run:
        return self.evaluation.run

    @property
    def network(self) -> Network:
        return self.evaluation.network

    @property
    def notation(self) -> Notation:
        return NOTATIONS[self.display.notation]

    @cached_property
    def stages(self) -> list[Stage]:
        return stages(len(self.network.layers), self.run.method.has_backward_steps)

    @cached_property
    def stage(self) -> Stage:
        return stage_called(self.display.stage, self.stages)

    @property
    def split(self) -> str:
        return PARTS[self.run.problem.split[self.row]]

    @cached_property
    def row(self) -> int:
        """The selected example, unless it is sealed or has no target."""
        place = self.run.problem.split[self.example]
        return self.example if place >= 0 and PARTS[place] != "test" else int(self.run.problem.train.rows[0])

    @cached_property
    def trace(self) -> Trace:
        run, problem = self.run, self.run.problem
        inputs = self.probe.inputs if self.probe else problem.dataset.inputs[self.row]
        descends = run.method.has_backward_steps
        class_weights = minimized_error.class_weights(problem, run.experiment) if descends else None
        return Trace(
            self.network,
            problem.scaling.apply(inputs[None])[0],
            problem.coding.targets(problem.labels[[self.row]])[0].astype(np.float64),
            descends and run.experiment.cross_entropy,
            kept=None if self.probe else factors_in_this_epoch(run, self.row),
            class_weight=None if class_weights is None else float(class_weights[problem.labels[self.row]]),
        )

    @cached_property
    def update(self) -> Update:
        return Update.of(self.trace, self.run)

    def has_dropout_at(self, layer: int) -> bool:
        """Return whether dropout acts on this layer for the example on show."""
        return self.trace.kept is not None and layer < len(self.network.layers) - 1

    @cached_property
    def weight(self) -> Weight:
        """The selected weight, which stays selected from stage to stage."""
        unit = self.selected
        if unit is None or unit.layer < 0:
            unit = Unit(0, 0)
        layer, link = self.network.layers[unit.layer], self.display.link
        if link is not None and link <= layer.fan_in:
            return Weight(*unit, link - 1 if link else layer.fan_in)
        dataset = self.run.problem.dataset
        if dataset.image_size and layer.first_source == 0 and self.network.inputs == dataset.inputs.shape[1]:
            rows, columns = dataset.input_grid
            return Weight(*unit, rows // 2 * columns + columns // 2)  # a corner would say little
        return Weight(*unit, 0)

    @cached_property
    def unit(self) -> Unit:
        """The unit whose formulas are shown: in the stage's layer, at the selected weight if possible."""
        at, layer = self.weight, self.stage.layer
        if self.stage.kind == "update" or at.layer == layer:
            return Unit(at.layer, at.unit)
        own, units = self.network.layers[at.layer], self.network.places[layer]
        source = own.first_source + at.source
        feeds = at.source < own.fan_in and units.start <= source < units.stop
        return Unit(layer, source - units.start if feeds else 0)

    @cached_property
    def unit_names(self) -> list[list[str]]:
        return [names.unit_names(self.evaluation.model, layer) for layer in range(len(self.network.layers))]

    def unit_name(self, layer: int, unit: int) -> str:
        return self.unit_names[layer][unit]

    def source_names(self, layer: int) -> list[str]:
        return [*self.evaluation.model.source_names(layer), "bias"]

    def weight_name(self, at: Weight) -> str:
        return names.weight_name(self.evaluation.model, at)

    @property
    def why_not_applied(self) -> str:
        """The reason why Apply cannot take the step, or an empty text if it can."""
        if not self.run.method.has_backward_steps:
            return "Only backpropagation learns by this step."
        if self.probe:
            return "An altered example is only looked at. Choose another to learn from."
        if self.split != "train":
            return (
                f"Training never learns from a {self.split} example. Press Next example for one that it does."
            )
        if self.network is not self.run.state.network:
            return "Training goes on from the current weights. Show those in place of the best ones."
        return ""

    @property
    def caveat(self) -> str:
        """A sentence on how real training would differ from this step, or an empty text."""
        settings, problem = self.run.experiment, self.run.problem
        size, ways = settings.batch_size(len(problem.train)), []
        if settings.update_rule.whole_batch:
            rule = settings.update_rule.title
            ways.append(f"uses {rule} on the gradient of all examples, in place of this plain step")
        elif size > 1:
            ways.append(f"{'averages' if settings.batch_mean else 'sums'} {size:,} gradients for each step")
        if settings.noise:
            ways.append("adds noise to the inputs")
        if settings.weight_noise:
            ways.append("adds noise to the weights")
        if shift_reach(settings, problem):
            ways.append("shifts the image")
        return f"Real training differs: it {', and '.join(ways)}." if ways else ""


def move_stage(workspace: Workspace, by: int) -> None:
    workspace.check_unlocked("next-stage" if by > 0 else "previous-stage")
    current = CurrentStage.of(workspace)
    place = min(max(current.stages.index(current.stage) + by, 0), len(current.stages) - 1)
    workspace.show({"stage": current.stages[place].name})


def next_example(workspace: Workspace) -> None:
    """Select the next training example. Only those can be learned from."""
    workspace.check_unlocked("next-example")
    rows = workspace.run.problem.train.rows
    workspace.select_example(int(rows[np.searchsorted(rows, workspace.example, "right") % len(rows)]))


def select(workspace: Workspace, unit: Unit, source: int | None = None) -> None:
    """Select a unit or one of its weights, and move the stage to its layer so that its formulas show.

    Selecting a weight never moves the stage back, which would hide the numbers that an edit changes.
    """
    current = CurrentStage.of(workspace)
    kind, last = current.stage.kind, len(current.network.layers) - 1
    if kind == "error" and unit.layer != last:
        kind = "forward"
    stage = stage_called(Stage(kind, unit.layer).name, current.stages)
    if source is not None:
        stage = max(stage, current.stage, key=current.stages.index)
    changes: dict[str, object] = {"stage": stage.name}
    if source is not None:
        changes["link"] = (source + 1) % (current.network.layers[unit.layer].fan_in + 1)
    elif unit.layer != current.weight.layer:
        changes["link"] = None
    workspace.select_unit(unit)
    workspace.show(changes)


def nudge_weight(workspace: Workspace, by: float) -> None:
    """Add a small amount to the selected weight."""
    current = CurrentStage.of(workspace)
    set_weight(workspace, current.weight, round(current.trace.weight(current.weight) + by, 6))


def apply_step(workspace: Workspace) -> None:
    """Take the step on show, as training on that example would."""
    workspace.check_unlocked("apply-step")

    def stepped(run: Run) -> Run:
        current = CurrentStage.of(workspace)
        if current.why_not_applied:
            raise InputError(current.why_not_applied)
        updated = current.update.applied()
        if not all(np.abs(weights).max() < 1e12 for weights in updated.network.weights):
            raise InputError("That step would make the weights overflow. Lower the learning rate.")
        state = run.method.with_network(run.state, updated.network, run.problem, run.experiment)
        if not run.experiment.update_rule.whole_batch:
            state = replace(state, last_steps=updated.last_steps, memory=updated.memory)
        return run.intervened("step by hand", state)

    workspace.intervene(stepped)
