"""Plays a student copy by the solutions of its lab, as a student without a window would."""

from collections.abc import Collection
from pathlib import Path

from mlpsim.data.dataset import no_report
from mlpsim.walkthroughs import questions
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.format import Question, Walkthrough
from mlpsim.walkthroughs.measures import Value
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import Progress
from mlpsim.walkthroughs.snapshots import SnapshotStore
from mlpsim.walkthroughs.staging import StepPreparer, remembered_by


def rehearse(
    lab: Walkthrough, preparer: StepPreparer, progress: Progress, folder: Path, left_out: Collection[int] = ()
) -> Player:
    """Return a player that has done every step of the preparer's student copy but those `left_out`."""
    first = preparer.entered(0, None)
    player = Player(preparer, first.workspace.copy(), progress, SnapshotStore(folder))
    player.enter_step(first)
    remembered: dict[str, Value] = {}  # The student copy leaves out what only the right answers read.
    for index, step in enumerate(lab.steps):
        if index in left_out or player.task_blocking(index):
            continue
        with preparer.locating_errors_at(step):
            if index:
                player.enter_step(player.preparation_for(index)(no_report))
            if step.block.predict:
                player.answer([*player.record.predict.choices, "0"][0])
            if step.task:
                perform(step.task.solution, player.workspace)
                player.observe()
                remembered |= remembered_by(step.task, player.workspace, remembered)
            if step.block.ask and player.waiting == "ask":
                player.answer(_right_answer(step.block.ask, player, remembered))
    return player


def _right_answer(question: Question, player: Player, remembered: dict[str, Value]) -> str:
    if question.free:
        return "This is an answer in my own words."
    return player.fill(questions.right_answer(question, player.workspace, remembered))
