"""Chooses the one score by which the views compare members, and words their names and answers."""

from typing import NamedTuple

from mlpsim.data.scaling import Floats
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, percent
from mlpsim.learning.state import Scores
from mlpsim.network.network import Network


class ScoreKind(NamedTuple):
    validation: bool
    accuracy: bool

    @classmethod
    def of(cls, frame: Frame) -> "ScoreKind":
        """Return the score on show. Restarts are chosen by error, so that is what they show."""
        by_error = is_restarts(frame) or not frame.problem.coding.classes
        return cls(frame.evaluation.split != "train" and len(frame.problem.validation) > 0, not by_error)

    @property
    def name(self) -> str:
        split = "validation" if self.validation else "training"
        return f"{split} accuracy" if self.accuracy else f"{split} squared error"

    def value(self, scores: Scores) -> float:
        if self.validation:
            return scores.validation_accuracy if self.accuracy else scores.validation_error
        return scores.train_accuracy if self.accuracy else scores.train_error

    def text(self, scores: Scores) -> str:
        return percent(self.value(scores)) if self.accuracy else error_text(self.value(scores))


def is_restarts(frame: Frame) -> bool:
    return frame.run.method.keeps_best_member


def member_name(frame: Frame, place: int) -> str:
    return f"{'Try' if is_restarts(frame) else 'Member'} {place + 1}"


def outputs_of(frame: Frame, network: Network) -> Floats:
    """Return the network's outputs for the selected example, as one row."""
    return network.outputs(frame.problem.scaling.apply(frame.inputs[None]))


def answer_of(frame: Frame, network: Network) -> tuple[str, bool]:
    """Return the answer to the selected example, and whether it is wrong."""
    problem = frame.problem
    answer = problem.coding.answers(outputs_of(frame, network))[0]
    wrong = bool(problem.coding.classes) and bool(answer != problem.truth[frame.example])
    return f"said {problem.coding.describe(answer)}", wrong
