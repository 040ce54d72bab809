"""Says in what the two sides of a pair differ: their settings, their data and their first weights."""

from typing import NamedTuple

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.network.network import Network

SIDE_NAMES = ("A", "B")
UNUSED = "–"
_STOP_WORDS = {
    "diverged": "diverged",
    "patience": "stopped early",
    "target": "met its target",
    "solved": "solved it",
}


class SettingDifference(NamedTuple):
    key: str
    label: str
    values: tuple[str, str]  # as the builder writes them, or UNUSED for a side on which it has no effect


def setting_differences(first: Run, second: Run) -> list[SettingDifference]:
    """Return the settings that differ and have an effect on a side. Those that both use come first."""
    controls = Experiment.controls()
    differences = [
        SettingDifference(key, controls[key].label, (value_text(first, key), value_text(second, key)))
        for key in first.experiment.differences(second.experiment)
    ]
    in_use = [each for each in differences if each.values != (UNUSED, UNUSED)]
    return sorted(in_use, key=lambda each: (each.key != "method", UNUSED in each.values))


def value_text(run: Run, key: str) -> str:
    """Return the value of a setting as the builder writes it."""
    if why_unused(key, run):
        return UNUSED
    text = run.experiment.text(key)
    return Experiment.controls()[key].choices.get(text, text) or "none"


def side_title(runs: tuple[Run, ...], side: int) -> str:
    """Return the name of a side with the setting that most sets it apart, as in "B: momentum 0.9"."""
    differences = setting_differences(*runs)
    if not differences:
        return SIDE_NAMES[side]
    key, label, values = differences[0]
    if key == "method":
        return f"{SIDE_NAMES[side]}: {values[side]}"
    return f"{SIDE_NAMES[side]}: {label[0].lower()}{label[1:]} {values[side]}"


def side_state(run: Run) -> str:
    """Return in a word or two why a side has stopped, or an empty text while it can go on."""
    if not run.stop_reason:
        return ""
    return _STOP_WORDS.get(run.stop_reason, "finished")


def pair_status(runs: tuple[Run, ...], is_training: bool) -> str:
    """Return what the status line says about a pair."""
    if not is_training and not any(run.begun for run in runs):
        return "Two networks are ready. Press Train."
    if not any(run.stop_reason for run in runs):
        return (
            "Training A and B." if is_training else f"Paused at epoch {min(r.state.epoch for r in runs):,}."
        )
    sentences = []
    for name, run in zip(SIDE_NAMES, runs, strict=True):
        if run.stop_reason:
            sentences.append(f"{name} {side_state(run)} at epoch {run.state.epoch:,}.")
        else:
            sentences.append(
                f"{name} trains on." if is_training else f"{name} is paused at epoch {run.state.epoch:,}."
            )
    return " ".join(sentences)


def data_difference(first: Problem, second: Problem) -> str:
    """Return a sentence on how the data of the sides differ, or an empty text if they are the same."""
    if first.dataset is not second.dataset and first.dataset.names != second.dataset.names:
        return f"A and B have different examples ({len(first.dataset):,} and {len(second.dataset):,})."
    if (first.coding.target, first.coding.classes) != (second.coding.target, second.coding.classes):
        return "A and B learn different targets."
    if not all(
        np.array_equal(first.parts[name].rows, second.parts[name].rows) for name in ("validation", "test")
    ):
        return "A and B have different splits, so they are scored on different examples."
    if not np.array_equal(first.train.rows, second.train.rows):
        return f"A and B train on different examples ({len(first.train):,} and {len(second.train):,})."
    if first.dataset is not second.dataset and not np.array_equal(
        first.dataset.inputs, second.dataset.inputs
    ):
        return "The examples of A and B have different inputs."
    return ""


def have_comparable_errors(first: Problem, second: Problem) -> bool:
    """Return whether the errors are measured against the same target values."""
    if not (first.coding.classes and second.coding.classes):
        return first.coding.classes == second.coding.classes
    codings = [(each.coding.low, each.coding.high, each.train.targets.shape[1]) for each in (first, second)]
    return codings[0] == codings[1]


def first_weights_text(first: Run, second: Run) -> str:
    """Return a sentence on whether the sides began with the same weights."""
    if have_same_first_weights(first, second):
        return "Same first weights."
    if have_same_first_shape(first, second):
        return "Different first weights."
    return "The shapes differ, so the first weights do too."


def have_same_first_weights(first: Run, second: Run) -> bool:
    return have_same_weights(first_network_of(first), first_network_of(second))


def have_same_first_shape(first: Run, second: Run) -> bool:
    shapes = [[weights.shape for weights in first_network_of(run).weights] for run in (first, second)]
    return shapes[0] == shapes[1]


def first_network_of(run: Run) -> Network:
    return run.restore_points[0].state.network


def have_same_weights(first: Network, second: Network) -> bool:
    return len(first.layers) == len(second.layers) and all(map(np.array_equal, first.weights, second.weights))
