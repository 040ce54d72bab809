"""Chooses the settings that the user left open for an autoencoder. See docs/reference/methods.md."""

from collections.abc import Collection, Mapping
from typing import Any

from mlpsim.data.problem import Problem
from mlpsim.data.settings import DataSettings
from mlpsim.experiment.settings import Experiment
from mlpsim.network.settings import MOST_WEIGHTS

AUTOENCODER_SCALE = "normalize"
_CODE_UNITS, _INPUTS_FOR_EACH_CODE_UNIT = 32, 4
_BATCH, _FEWEST_BATCHES = 32, 16
_UPDATES, _FEWEST_EPOCHS, _MOST_EPOCHS = 3000, 20, 200
_RATE_TIMES_INPUTS = 50  # for plain descent; a hidden unit's δ is a sum over as many outputs


def autoencoder_settings(problem: Problem, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings that give a recognizable reconstruction within a few thousand updates."""
    examples, inputs = len(problem.train), problem.dataset.inputs.shape[1]
    within_limit = (MOST_WEIGHTS - inputs) // (2 * inputs + 1)
    batch = max(min(_BATCH, examples // _FEWEST_BATCHES), 1)
    usual = {
        "scale": AUTOENCODER_SCALE,
        "hidden": max(min(_CODE_UNITS, inputs // _INPUTS_FOR_EACH_CODE_UNIT, within_limit), 1),
        "activation": "tanh",
        "output_activation": "sigmoid",
        "rule": "adam",
        "batch": batch,
        "epochs": min(max(round(_UPDATES * batch // examples, -1), _FEWEST_EPOCHS), _MOST_EPOCHS),
    }
    rate = min(_RATE_TIMES_INPUTS / inputs, 0.3)
    if Experiment().updated({**usual, **chosen}).output_activation != "sigmoid":
        rate /= 10
    return {**usual, "rate": float(f"{rate:.1g}")}


def carried_over(chosen: Collection[str]) -> set[str]:
    """Return the chosen settings that stay when a run becomes an autoencoder, or stops being one.

    A network and a rate that suit a label would not suit the pixels, so only the data and the seed stay.
    """
    staying = {*DataSettings.controls(), "seed"} - {"scale", "components"}
    return staying.intersection(chosen)
