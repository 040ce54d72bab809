"""Moves through a C2FS run by rounds, for the views and the walkthroughs."""

from mlpsim.data.builtins import builtin
from mlpsim.experiment.run import Run
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.c2fs.record import SelectionRecord


def record_of(run: Run) -> SelectionRecord | None:
    return SelectionRecord.of(run.state) if run.method.views == "c2fs" else None


def rounds_done(run: Run) -> int:
    record = record_of(run)
    return record.done if record else 0


def relevant_inputs(run: Run) -> list[int]:
    """Return the inputs that truly decide the target, where that is known. Principal axes mix them all."""
    own, names = builtin(run.experiment.source), run.model().scaled_names
    return [names.index(name) for name in own.relevant if name in names] if own else []


def used_inputs(run: Run) -> tuple[int, ...]:
    """Return the inputs that the kept network was given: those chosen, or all if the method chooses none."""
    chosen = run.method.chosen_inputs(run.state, run.final_network)
    return tuple(range(run.state.network.inputs) if chosen is None else chosen)


def show_round(workspace: Workspace, number: int) -> None:
    """Rewind to the end of that round, or return to the present if it is not over yet."""
    if record := record_of(workspace.project.whole_run):
        workspace.rewind(record.rounds[max(number, 0)].epoch if number <= record.done else None)


def show_previous_round(workspace: Workspace) -> None:
    if record := record_of(workspace.run):
        at_its_end = workspace.run.state.epoch == record.rounds[-1].epoch
        show_round(workspace, record.done - 1 if at_its_end else record.done)
