"""What the narrowest hidden layer makes of each example, and the same rounded to bits."""

import re
from dataclasses import dataclass

import numpy as np

from mlpsim.data.scaling import Floats
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.run import Run

# The other activations run from 0 to 1, and count as on above a half.
_ON_ABOVE_ZERO = ("tanh", "linear", "relu", "leaky-relu")


def is_encoder(run: Run) -> bool:
    return re.fullmatch(r"encoder(-\d+)?", run.experiment.source.lower()) is not None


@dataclass(frozen=True, eq=False)
class Codes:
    """A hidden layer's values for each example. Examples are numbered as in the evaluation's part."""

    layer: int
    values: Floats  # [example, unit]
    cut: float
    words: list[str]  # such as "010"
    examples_by_word: dict[str, list[int]]

    @property
    def distinct(self) -> int:
        return len(self.examples_by_word)

    def clashes(self, place: int) -> list[int]:
        """Return the other examples that round to the same word."""
        return [other for other in self.examples_by_word[self.words[place]] if other != place]


def hidden_codes(evaluation: Evaluation) -> Codes | None:
    """Return the codes of the narrowest hidden layer, or of the last such. Without one, return None."""
    network = evaluation.network
    hidden = network.layers[:-1]
    if not hidden:
        return None
    layer = min(reversed(range(len(hidden))), key=lambda index: hidden[index].units)
    values = np.nan_to_num(network.forward(evaluation.part.inputs)[1][:, network.places[layer]])
    cut = 0.0 if hidden[layer].activation in _ON_ABOVE_ZERO else 0.5
    words = ["".join(bits) for bits in np.where(values > cut, "1", "0").tolist()]
    examples_by_word: dict[str, list[int]] = {}
    for place, word in enumerate(words):
        examples_by_word.setdefault(word, []).append(place)
    return Codes(layer, values, cut, words, examples_by_word)
