"""Works out a run as it was at an earlier epoch, by training on from a restore point."""

from dataclasses import replace

from mlpsim.experiment.restore_points import RestorePoint
from mlpsim.experiment.run import NEVER_STOPPING, STOPPING_KEYS, Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.methods import METHODS


def rewound(run: Run, epoch: int, nearer: Run | None = None) -> Run:
    """Return exactly the run that stopped at `epoch` or, failing that, the run at the nearest restore point.

    `nearer` is an earlier result for this run, which saves work when stepping forward.
    """
    if epoch >= run.state.epoch and not run.state.position:
        return run
    epoch = min(max(epoch, 0), run.state.epoch)
    before = [
        a for a in run.restore_points if a.place < (epoch, 0) or (a.place == (epoch, 0) and not a.forced)
    ]
    point = before[-1] if before else run.restore_points[0]
    if point.place == (epoch, 0):
        return _at(run, point)
    if point.leads_on:
        start = point
        if nearer and point.place < nearer.place <= (epoch, 0):
            start = replace(point, state=nearer.state)
        going = replace(_at(run, start), experiment=settings_to_reach(epoch, start.experiment))
        state = going.advanced(epoch * len(going.problem.train) - going.presented).state
        # The stored curve is the truth. Another machine or version may round differently.
        if state.epoch == epoch and not run.history.contradicts(state.latest):
            return _at(run, replace(point, state=state, forced=False))
    return _at(run, min(run.restore_points, key=lambda each: abs(each.state.epoch - epoch)))


def kept_epoch(run: Run) -> int:
    """Return the epoch of the weights that the test set scores."""
    return run.state.best.epoch if run.keeps_best else run.state.epoch


def settings_to_reach(epoch: int, experiment: Experiment) -> Experiment:
    """Return the settings without the stopping rules that could end the run before `epoch`."""
    if METHODS[experiment.method].epochs_each:  # the rules end each member, and so shape the run
        return experiment
    return experiment.updated({**NEVER_STOPPING, "epochs": max(epoch, experiment.epochs)})


def _at(run: Run, point: RestorePoint) -> Run:
    """Return the run as it was at a restore point."""

    def earlier(epoch: int, position: int) -> bool:
        return (epoch, position) < point.place or ((epoch, position) == point.place and point.forced)

    return Run(
        point.experiment.updated({key: getattr(run.experiment, key) for key in STOPPING_KEYS}),
        point.problem,
        point.state,
        run.history.until(point.state.epoch, point.state.latest.scores),
        tuple(change for change in run.changes if earlier(change.epoch, change.position)),
        tuple(mark for mark in run.interventions if earlier(mark.epoch, mark.position)),
        (*(each for each in run.restore_points if each.place < point.place), replace(point, leads_on=True)),
        run.seconds * point.state.epoch / max(run.state.epoch, 1),
        run.inherited,
    )
