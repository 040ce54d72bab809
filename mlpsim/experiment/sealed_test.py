"""What the user has been shown of the test set. Each thing holds only for the weights it was shown for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.problem import Problem, Score
from mlpsim.experiment.replay import replayed_checkpoints
from mlpsim.experiment.run import Run
from mlpsim.learning import minimized_error
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network


@dataclass(frozen=True, eq=False)
class RevealedScore:
    """The test score of one network on one set of test examples."""

    network: Network
    problem: Problem
    score: Score
    examples_seen: bool = False  # whether the look at its answers to the single examples has been counted

    def belongs_to(self, run: Run) -> bool:
        return self.network is run.final_network and self.problem is run.problem


@dataclass(frozen=True, eq=False)
class TestCurve:
    """The test error and accuracy over the past of one run. The accuracy of a regression is NaN."""

    run: Run
    epochs: NDArray[np.int64]
    errors: NDArray[np.float64]
    accuracies: NDArray[np.float64]
    losses: NDArray[np.float64]  # the error that training minimizes

    @property
    def missing_epochs(self) -> int:
        """The number of epochs that could not be trained again exactly, and so have no point."""
        return self.run.state.epoch + 1 - len(np.unique(self.epochs))

    def belongs_to(self, run: Run) -> bool:
        return have_same_past(self.run, run)


def have_same_past(one: Run, other: Run) -> bool:
    """Return whether two runs have the same weights and examples. Their settings may differ."""
    return one.state is other.state and one.problem is other.problem


def compute_test_curve(run: Run, report: Report = no_report) -> TestCurve:
    """Train the run again from its restore points, and score every epoch on the test examples."""
    problem, test = run.problem, run.problem.parts["test"]
    epochs, errors, accuracies, losses = [], [], [], []
    with one_thread():
        for checkpoint in replayed_checkpoints(run):
            report(checkpoint.epoch / max(run.state.epoch, 1))
            outputs = checkpoint.network.outputs(test.inputs)
            score = problem.score(test, outputs)
            losses.append(
                minimized_error.loss(outputs, test, problem, run.experiment)
                if run.has_own_loss
                else score.error
            )
            epochs.append(checkpoint.epoch)
            errors.append(score.error)
            accuracies.append(np.nan if score.accuracy is None else score.accuracy)
    return TestCurve(
        run, np.array(epochs, np.int64), np.array(errors), np.array(accuracies), np.array(losses)
    )
