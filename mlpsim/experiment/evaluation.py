"""What one set of weights makes of one split, worked out once for all the views that ask."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part
from mlpsim.data.scaling import Floats
from mlpsim.experiment.class_scores.scores import ClassScores, positive_class
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.run import Run
from mlpsim.learning import minimized_error
from mlpsim.learning.state import Checkpoint
from mlpsim.network.network import Network


@dataclass(frozen=True, eq=False)
class Evaluation:
    run: Run
    best: bool
    split: str
    positive: str = ""  # the name of the class that is looked for, if the user has chosen one
    threshold: float | None = None  # for that class, in place of the network's own way to answer

    def is_like(self, other: "Evaluation") -> bool:
        """Return whether the other would work out the same."""
        return all(getattr(self, field.name) == getattr(other, field.name) for field in fields(self))

    @property
    def checkpoint(self) -> Checkpoint:
        return self.run.state.best if self.best else self.run.state.latest

    @property
    def network(self) -> Network:
        return self.run.state.best.network if self.best else self.run.state.network

    @cached_property
    def model(self) -> Model:
        return self.run.model(self.network)

    @property
    def part(self) -> Part:
        return self.run.problem.parts[self.split]

    @cached_property
    def outputs(self) -> Floats:
        return self.network.outputs(self.part.inputs)

    @cached_property
    def loss(self) -> float:
        """The error that training minimizes, which `Run.loss_name` names."""
        if self.run.has_own_loss:
            return minimized_error.loss(self.outputs, self.part, self.run.problem, self.run.experiment)
        return self.run.problem.score(self.part, self.outputs).error

    @cached_property
    def class_scores(self) -> ClassScores:
        problem = self.run.problem
        positive = positive_class(problem, self.positive)
        return ClassScores(problem.coding, self.part.truth, self.outputs, positive, self.threshold)

    @property
    def answers(self) -> NDArray[Any]:
        return self.class_scores.answers

    @cached_property
    def wrong(self) -> NDArray[np.bool_]:
        if not self.run.problem.coding.classes:
            return np.zeros(len(self.part), np.bool_)
        return ~self.run.problem.coding.are_right(self.answers, self.part.truth)

    @cached_property
    def worst_first(self) -> NDArray[np.int64]:
        """The indices of the part's examples, with mistakes first, or for numbers the largest misses."""
        coding = self.run.problem.coding
        if not (coding.classes or coding.reconstructs):  # reconstructions stay in place, to be watched
            return np.argsort(-np.abs(self.outputs - self.part.targets).sum(axis=1), kind="stable")
        # Files come sorted by person or class; a fixed shuffle makes the first few a fair sample.
        mixed = np.random.default_rng(0).permutation(len(self.part))
        order = mixed if self.run.problem.dataset.image_size else np.arange(len(self.part))
        return order[np.argsort(~self.wrong[order], kind="stable")]

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """The confusion matrix, with the true class in rows and the answer in columns."""
        count = len(self.run.problem.coding.classes)
        return np.bincount(self.part.truth * count + self.answers, minlength=count**2).reshape(count, count)

    def values(self, inputs: Floats) -> Floats:
        """Return every input's and unit's value, for rows of unscaled inputs."""
        return self.network.forward(self.run.problem.scaling.apply(inputs))[1]
