"""A run as it was at an earlier epoch."""

from dataclasses import replace

import numpy as np

from mlpsim.experiment.anchors import Anchor
from mlpsim.experiment.run import STOPPING_KEYS, Run

_NEVER_STOPPING = {"patience": None, "target_error": None, "target_accuracy": None}


def rewound(run: Run, epoch: int, nearer: Run | None = None) -> Run:
    """Exactly the run that stopped at `epoch`, or where that cannot be worked out, the nearest one kept.

    `nearer` is an earlier result for this run, which saves work when stepping forward.
    """
    if epoch >= run.state.epoch and not run.state.position:
        return run
    epoch = min(max(epoch, 0), run.state.epoch)
    before = [a for a in run.anchors if a.place < (epoch, 0) or (a.place == (epoch, 0) and not a.forced)]
    anchor = before[-1] if before else run.anchors[0]
    if anchor.place == (epoch, 0):
        return _at(run, anchor)
    if anchor.leads_on:
        start = anchor
        if nearer and anchor.place < (nearer.state.epoch, nearer.state.position) <= (epoch, 0):
            start = replace(anchor, state=nearer.state)
        going = _at(run, start)
        lifted = (
            {}
            if run.method.epochs_each
            else {**_NEVER_STOPPING, "epochs": max(epoch, start.experiment.epochs)}
        )
        going = replace(going, experiment=start.experiment.updated(lifted))
        state = going.advanced(epoch * len(going.problem.train) - going.presented).state
        if state.epoch == epoch and _agrees(run, epoch, np.array(state.latest.scores)):
            return _at(run, replace(anchor, state=state, forced=False))
    return _at(run, min(run.anchors, key=lambda each: abs(each.state.epoch - epoch)))


def kept_epoch(run: Run) -> int:
    """The epoch of the weights that the test set scores."""
    return run.state.best.epoch if run.keeps_best else run.state.epoch


def _agrees(run: Run, epoch: int, scores: np.ndarray) -> bool:
    """The stored curve is the truth. Another machine or version may round differently."""
    stored = run.history.scores[run.history.epochs == epoch]
    return not len(stored) or np.array_equal(stored[0], scores, equal_nan=True)


def _at(run: Run, anchor: Anchor) -> Run:
    def earlier(epoch: int, position: int) -> bool:
        return (epoch, position) < anchor.place or ((epoch, position) == anchor.place and anchor.forced)

    return Run(
        anchor.experiment.updated({key: getattr(run.experiment, key) for key in STOPPING_KEYS}),
        anchor.problem,
        anchor.state,
        run.history.until(anchor.state.epoch, anchor.state.latest.scores),
        tuple(change for change in run.changes if earlier(change.epoch, change.position)),
        tuple(mark for mark in run.marks if earlier(mark.epoch, mark.position)),
        (*(each for each in run.anchors if each.place < anchor.place), replace(anchor, leads_on=True)),
        run.seconds * anchor.state.epoch / max(run.state.epoch, 1),
        run.inherited,
    )
