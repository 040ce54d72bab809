"""The weights at the end of every epoch of a run, trained again from its restore points."""

from collections.abc import Iterator

from mlpsim.experiment.restore_points import RestorePoint
from mlpsim.experiment.rewinding import settings_to_reach
from mlpsim.experiment.run import Run
from mlpsim.learning.state import Checkpoint


def replayed_checkpoints(run: Run) -> Iterator[Checkpoint]:
    """Yield the run's checkpoints in order, with a second one for an epoch at which the user changed it.

    An epoch is left out if training again does not give the scores that the run recorded for it. That
    happens after an intervention whose restore point was dropped, and on a machine that rounds differently.
    """
    history = run.history
    last_epochs = [*(point.state.epoch for point in run.restore_points[1:]), run.state.epoch]
    previous: Checkpoint | None = None

    def is_new(checkpoint: Checkpoint) -> bool:
        if previous is None or checkpoint.epoch > previous.epoch:
            return True
        return (
            checkpoint.epoch == previous.epoch
            and checkpoint.scores.train_error != previous.scores.train_error
        )

    for point, last_epoch in zip(run.restore_points, last_epochs, strict=True):
        if is_new(point.state.latest):
            previous = point.state.latest
            yield previous
        for checkpoint in _trained_on(run, point, last_epoch):
            if history.contradicts(checkpoint) or not (point.leads_on or checkpoint.epoch in history.epochs):
                break
            previous = checkpoint
            yield checkpoint
        best = run.state.best
        if best.epoch <= last_epoch and is_new(best) and not history.contradicts(best):
            previous = best
            yield best
    if is_new(run.state.latest):
        yield run.state.latest


def _trained_on(run: Run, point: RestorePoint, last_epoch: int) -> Iterator[Checkpoint]:
    """Yield the end of each epoch after the restore point, up to `last_epoch` or until the method stops."""
    state, problem = point.state, point.problem
    settings = settings_to_reach(last_epoch, point.experiment)
    while state.epoch < last_epoch and not run.method.stop_reason(state, problem, settings):
        epoch = state.epoch
        state, _ = run.method.advance(state, problem, settings, len(problem.train) - state.position)
        if not epoch < state.epoch <= last_epoch:
            return
        yield state.latest
