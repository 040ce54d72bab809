"""What can be measured and done in a run that chooses its inputs."""

import math
from collections.abc import Callable

from mlpsim.errors import InputError
from mlpsim.experiment.c2fs.baselines import BASELINES, Outcome, compare, known_comparison
from mlpsim.experiment.c2fs.rounds import (
    record_of,
    relevant_inputs,
    rounds_done,
    show_previous_round,
    show_round,
    used_inputs,
)
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.c2fs.record import SelectionRecord
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, button, read_count


def _of_record(read: Callable[[SelectionRecord], float]) -> Callable[[Workspace], float]:
    return lambda workspace: read(record) if (record := record_of(workspace.run)) else math.nan


def _kept_round(workspace: Workspace) -> float:
    return record.kept if (record := record_of(workspace.project.whole_run)) else math.nan


def _winner(workspace: Workspace) -> str:
    record = record_of(workspace.run)
    return workspace.run.model().scaled_names[record.rounds[-1].winner] if record and record.done else ""


def _high_decoys(workspace: Workspace) -> float:
    record, relevant = record_of(workspace.run), relevant_inputs(workspace.run)
    if not (record and record.done):
        return math.nan
    gains = record.rounds[-2].rmse - record.rounds[-1].scores
    least = gains[record.rounds[-1].winner] / 4
    return sum(bool(gain > least) for place, gain in enumerate(gains) if place not in relevant)


def _of_baseline(name: str, read: Callable[[Outcome], float]) -> Callable[[Workspace], float]:
    return lambda workspace: read(found[name]) if (found := known_comparison(workspace.run)) else math.nan


def _next_round(workspace: Workspace) -> None:
    if not record_of(workspace.run):
        raise InputError("Only C2FS has rounds. Choose it under Method.")
    done = rounds_done(workspace.run)
    if workspace.project.future:
        show_round(workspace, done + 1)
        return
    workspace.check_unlocked("step")
    while rounds_done(workspace.run) == done and not workspace.run.stop_reason:
        workspace.train(len(workspace.run.problem.train))


def _compare(workspace: Workspace) -> None:
    compare(workspace.run)
    workspace.show({"baselines": True})


_FIGURES: dict[str, tuple[str, Callable[[Outcome], float]]] = {
    "inputs": ("inputs used", lambda outcome: len(outcome.inputs)),
    "rmse": ("RMSE on the stopping set", lambda outcome: outcome.stopping.rmse),
    "work": ("weights × examples × epochs", lambda outcome: outcome.work),
}
BUTTONS = ("previous-round", "next-round", "compare-baselines")
ACTIONS = {
    "next-round": button("Next round", _next_round, ["next-round"], slow=True),
    "previous-round": button("Previous round", show_previous_round, ["previous-round"]),
    "select-round": ActionKind(read_count, show_round, lambda number: f"click round {number}"),
    "compare-baselines": button("Run baselines", _compare, ["compare-baselines"], slow=True),
}
MEASURES = {
    "rounds": Measure("Rounds of C2FS that are over", lambda w: rounds_done(w.run)),
    "kept_round": Measure("The round that the one-standard-error rule keeps, of the whole run", _kept_round),
    "winner": Measure("The input that won the last round", _winner),
    "selection_rmse": Measure("Selection RMSE after the last round", _of_record(lambda r: r.rounds[-1].rmse)),
    "relevant_used": Measure(
        "Inputs in use that are truly relevant, in needles",
        lambda w: len({*used_inputs(w.run)} & {*relevant_inputs(w.run)}),
    ),
    "high_decoys": Measure(
        "Decoys with over a quarter of the winner's score in the last round", _high_decoys
    ),
    "compared": Measure("The baselines have been trained", lambda w: known_comparison(w.run) is not None),
    **{
        f"{name.replace('-', '_')}_{key}": Measure(
            f"Baseline {each.title}: {about}", _of_baseline(name, read)
        )
        for name, each in BASELINES.items()
        for key, (about, read) in _FIGURES.items()
    },
}
