"""Makes a pair of runs from one run and a change to its settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError
from mlpsim.experiment.outcome import check_learns
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.side_by_side.differences import (
    first_network_of,
    have_same_first_shape,
    have_same_weights,
)
from mlpsim.experiment.side_by_side.other_side import EXAMPLE_KEYS, at_its_start
from mlpsim.experiment.studies.varied_runs import varied_run
from mlpsim.network.network import Network

_FIRST_WEIGHT_KEYS = frozenset({"seed", "first_weights", "weight_range"})


def pair_with_change(run: Run, changes: Mapping[str, Any], report: Report = no_report) -> tuple[Run, Run]:
    """Return the run at its start, and a second one on the same examples and split that has the changes."""
    first, controls = at_its_start(run), Experiment.controls()
    changed = first.experiment.updated(changes).differences(first.experiment)
    if not changed:
        raise InputError(f"This run has {first.experiment.describe(changes)} already. Give another value.")
    if refused := [key for key in changed if key in EXAMPLE_KEYS]:
        raise InputError(
            f"Both sides need the same examples and split, so they cannot differ in "
            f"{controls[refused[0]].label}. Train one run after the other, and pair them in the Compare tab."
        )
    second = varied_run(first, changed, report)
    for key in changed:
        if reason := why_unused(key, second):
            raise InputError(reason)
    check_learns(first)
    check_learns(second)
    if _FIRST_WEIGHT_KEYS.isdisjoint(changed):
        second = _with_first_weights_of(first, second)
    return first, second


def _with_first_weights_of(first: Run, second: Run) -> Run:
    """Give `second` the weights that were imported or set by hand in `first`, if the shapes allow it.

    Weights that were drawn need no copying, since the same seed draws the same ones.
    """
    given, drawn = first_network_of(first), first.method.first_state(first.problem, first.experiment).network
    has_members = first.method.epochs_each or second.method.epochs_each
    if has_members or have_same_weights(given, drawn) or not have_same_first_shape(first, second):
        return second
    layers = tuple(
        replace(layer, activation=own.activation)
        for layer, own in zip(given.layers, first_network_of(second).layers, strict=True)
    )
    copied = second.with_network("first weights copied", Network(given.inputs, layers))
    return replace(copied, inherited=first.inherited)
