"""A network's answers to some examples, beside their true answers where those are known."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats
from mlpsim.data.words import counted
from mlpsim.experiment.prediction.model import Answers

TrueAnswer = str | float | tuple[float, ...] | Floats | None


@dataclass(frozen=True, eq=False)
class Prediction:
    """A network's answers. Each list has an entry for each example, except `output_names` and `notes`."""

    examples: list[str]  # file names, or rows from 1
    answers: Answers
    outputs: Floats  # a row for each example, a column for each of `output_names`
    output_names: list[str]
    inputs: Floats  # as read, before scaling; NaN where missing
    true_answers: list[TrueAnswer]  # None for an example without a label
    correct: list[bool | None]  # None without a label, and for a number
    trained_on: list[bool]
    validated_on: list[bool]
    looks_inverted: list[bool]  # whether it seems to be the negative of a picture like those in training
    crop_doubts: list[str]  # such as "no face found", or "" for an example that raises no doubt
    label_source: str = ""  # where the true answers were found, such as "the folders' names"
    notes: list[str] = field(default_factory=list)  # what was skipped, filled in or assumed
    reconstructs: bool = False  # the outputs are an autoencoder's pictures, and the true answers its inputs

    @property
    def labeled(self) -> NDArray[np.bool_]:
        return np.array([answer is not None for answer in self.true_answers], np.bool_)

    @property
    def mistakes(self) -> list[int]:
        """The places, from 0, of the examples that were given a wrong class."""
        return [place for place, correct in enumerate(self.correct) if correct is False]

    @property
    def accuracy(self) -> float | None:
        """The share of the labeled examples that were given the right class."""
        return self._accuracy(self.labeled)

    @property
    def rmse(self) -> float | None:
        """For a network that gives numbers, the root mean squared error on the labeled examples."""
        return self._rmse(self.labeled)

    def rmse_of(self, example: int) -> float:
        """Return the root mean squared error over the outputs for one labeled example."""
        return float(np.sqrt(np.mean((self.outputs[example] - np.array(self.true_answers[example])) ** 2)))

    @property
    def message(self) -> str:
        """The score, and how many of the examples the network had seen, in words. It may be empty."""
        return " ".join(filter(None, [self.score_text, self.details_text]))

    @property
    def score_text(self) -> str:
        return f"The {self._score(self.labeled)}." if self.labeled.any() else ""

    @property
    def details_text(self) -> str:
        """Where the labels came from, and which examples the score leaves out or is flattered by."""
        labeled, sentences = self.labeled, []
        if labeled.any():
            sentences.append(f"The true answers are taken from {self.label_source}.")
            if not labeled.all():
                sentences.append(
                    f"The score leaves out {counted(int((~labeled).sum()), 'unlabeled example')}."
                )
        uses = [
            f"{verb} on {sum(flags):,}"
            for verb, flags in (("trained", self.trained_on), ("validated", self.validated_on))
            if any(flags)
        ]
        if uses and len(self.examples) == 1:
            sentences.append(f"The network was {uses[0].removesuffix('1')}this example.")
        elif uses:
            sentences.append(
                f"The network was {' and '.join(uses)} of these {len(self.examples):,} examples."
            )
        new = labeled & ~np.array(self.trained_on) & ~np.array(self.validated_on)
        if uses and new.any():
            sentences.append(f"On those that are new to it, the {self._score(new)}.")
        return " ".join(sentences)

    def _score(self, chosen: NDArray[np.bool_]) -> str:
        count, accuracy = int(chosen.sum()), self._accuracy(chosen)
        if accuracy is None:
            return f"RMSE is {self._rmse(chosen):.4g} over {counted(count, 'example')}"
        return f"accuracy is {accuracy:.1%}: {round(accuracy * count):,} of {count:,} right"

    def _accuracy(self, chosen: NDArray[np.bool_]) -> float | None:
        verdicts = [self.correct[place] for place in np.flatnonzero(chosen)]
        if not verdicts or None in verdicts:
            return None
        return verdicts.count(True) / len(verdicts)

    def _rmse(self, chosen: NDArray[np.bool_]) -> float | None:
        if not chosen.any() or isinstance(self.answers[0], str):
            return None
        truth: list[Any] = [self.true_answers[place] for place in np.flatnonzero(chosen)]
        errors = self.outputs[chosen] - np.reshape(truth, (len(truth), -1))
        return float(np.sqrt(np.mean(errors**2)))
