"""A choice of the examples to list, such as those of one cell of the confusion matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.examples.mistakes import Grouping


@dataclass(frozen=True, eq=False)
class ExampleFilter:
    problem: Problem
    description: str
    members: NDArray[np.bool_]  # for each example of the dataset, whether it can pass
    cell: tuple[int, int] | None = None  # the true class and the class said, for a confusion cell
    group: tuple[str, int] | None = None  # the name of a grouping and the number of one of its values

    @classmethod
    def of_cell(cls, problem: Problem, true: int, said: int) -> "ExampleFilter":
        classes = problem.coding.classes
        description = f"said: {classes[said]}, true: {classes[true]}"
        return cls(problem, description, problem.labels == true, cell=(true, said))

    @classmethod
    def of_group(cls, problem: Problem, grouping: Grouping, value: int) -> "ExampleFilter":
        description = f"{grouping.name}: {grouping.values[value]}"
        return cls(problem, description, grouping.value_of_example == value, group=(grouping.name, value))

    def places(self, evaluation: Evaluation) -> NDArray[np.int64]:
        """Return the places in the evaluation's part of the examples that pass, with the worst first."""
        passes = self.members[evaluation.part.rows]
        if self.cell:
            passes &= evaluation.answers == self.cell[1]
        return evaluation.worst_first[passes[evaluation.worst_first]]
