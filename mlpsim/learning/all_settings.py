"""The settings of every method together, so that switching between methods loses none."""

from typing import Annotated, Literal

from mlpsim.learning.annealing.settings import AnnealingSettings
from mlpsim.learning.c2fs.settings import C2fsSettings
from mlpsim.learning.cascade.settings import CascadeSettings
from mlpsim.learning.ensembles.settings import EnsembleSettings
from mlpsim.learning.neurons.settings import NeuronSettings
from mlpsim.learning.settings import BackpropSettings
from mlpsim.settings import ANY_CASE, Control, Effect

_TITLES = {
    "backprop": "Backpropagation",
    "cascade": "Cascade correlation",
    "c2fs": "C2FS",
    "anneal": "Annealing",
    "restarts": "Restarts",
    "committee": "Committee",
    "boosting": "Boosting",
    "perceptron": "Perceptron rule",
    "adaline": "Adaline",
    "hebb": "Hebb's rule",
    "mcculloch-pitts": "McCulloch-Pitts",
}


class LearningSettings(
    NeuronSettings, EnsembleSettings, AnnealingSettings, C2fsSettings, CascadeSettings, BackpropSettings
):
    method: Annotated[
        Literal[
            "backprop", "cascade", "c2fs", "anneal", "restarts", "committee", "boosting",
            "perceptron", "adaline", "hebb", "mcculloch-pitts",
        ],
        ANY_CASE,
        Control(
            "Method",
            "How the network learns. Cascade correlation and C2FS grow it; annealing needs no gradient; "
            "restarts, committees and boosting train several; the last four are single neurons.",
            Effect.PREPARE,
            choices=_TITLES,
        ),
    ] = "backprop"  # fmt: skip
