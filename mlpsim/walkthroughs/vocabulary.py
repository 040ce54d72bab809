"""The table of all measures, actions and buttons. Their names are part of the walkthrough format."""

from functools import cache

from mlpsim.walkthroughs.commands import (
    annealing,
    autoencoder,
    backprop_steps,
    c2fs,
    cascade,
    class_scores,
    classics,
    diagnosis,
    driving,
    ensembles,
    error_surface,
    hidden_space,
    neurons,
    pruning,
    scores,
    side_by_side,
    studies,
    workbench,
)
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure

# Each has MEASURES, ACTIONS and BUTTONS. To add a subject, write its module and enter it here.
SUBJECTS = (
    *(annealing, autoencoder, backprop_steps, c2fs, cascade, class_scores, classics, diagnosis, driving),
    *(ensembles, error_surface, hidden_space, neurons, pruning, scores, side_by_side, studies, workbench),
)


@cache
def measures() -> dict[str, Measure]:
    return {name: measure for subject in SUBJECTS for name, measure in subject.MEASURES.items()}


def action_kinds() -> dict[str, ActionKind]:
    return {name: kind for subject in SUBJECTS for name, kind in subject.ACTIONS.items()}


def buttons() -> list[str]:
    """Return the object names of the buttons that a step can spotlight or lock."""
    return [name for subject in SUBJECTS for name in subject.BUTTONS]
