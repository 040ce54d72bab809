"""Adds up the finished members' ballots, so that scoring an epoch runs only the member in training."""

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning import minimized_error
from mlpsim.learning.ensembles import joining, samme
from mlpsim.learning.ensembles.state import EnsembleState
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Losses, Scores
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network


class VoteTotals:
    def __init__(
        self,
        ensemble: EnsembleState,
        problem: Problem,
        settings: BackpropSettings,
        voting: bool,
        boosted: bool,
    ) -> None:
        self.problem, self.settings, self.voting, self.boosted = problem, settings, voting, boosted
        self._parts = [part for part in (problem.train, problem.validation) if len(part)]
        self._weighted = [np.zeros(part.targets.shape) for part in self._parts]
        self._plain = [np.zeros(part.targets.shape) for part in self._parts]  # counts while all votes are 0
        self._votes: list[float] = []
        self._log_weights = np.zeros(len(problem.train))  # of the training examples, for boosting
        for network, vote in zip(ensemble.networks, ensemble.votes, strict=True):
            self.add(network, vote)

    @property
    def example_weights(self) -> Floats:
        return samme.normalized(self._log_weights)

    def add(self, network: Network, vote: float) -> None:
        outputs = self._outputs(network)
        for weighted, plain, own in zip(self._weighted, self._plain, outputs, strict=True):
            ballots = joining.ballots(own, self.problem.coding, self.voting)
            weighted += vote * ballots
            plain += ballots
        self._votes.append(vote)
        if self.boosted:
            self._log_weights += vote * samme.mistakes(outputs[0], self.problem)

    def score_with(self, network: Network) -> tuple[float, Scores, Losses]:
        """Return the vote that this network would get, and the ensemble's scores and losses with it."""
        problem, coding, outputs, vote = self.problem, self.problem.coding, self._outputs(network), 1.0
        if self.boosted:
            error = float(self.example_weights[samme.mistakes(outputs[0], problem)].sum())
            vote = samme.vote(error, len(coding.classes))
        total, scores = sum(self._votes) + vote, dict.fromkeys(Scores._fields, np.nan)
        losses = dict.fromkeys(Losses._fields, np.nan)
        for place, (split, part) in enumerate(zip(("train", "validation"), self._parts, strict=False)):
            ballots = joining.ballots(outputs[place], coding, self.voting)
            if total:
                mean = (self._weighted[place] + vote * ballots) / total
            else:
                mean = (self._plain[place] + ballots) / (len(self._votes) + 1)
            joined = joining.joined_outputs(mean, coding, self.voting)
            if not self.voting and minimized_error.differs_from_squared(problem, self.settings):
                losses[f"{split}_loss"] = minimized_error.loss(joined, part, problem, self.settings)
            score = problem.score(part, joined)
            scores[f"{split}_error"] = score.error
            if score.accuracy is not None:
                scores[f"{split}_accuracy"] = score.accuracy
        return vote, Scores(**scores), Losses(**losses)

    def _outputs(self, network: Network) -> list[Floats]:
        return [network.outputs(part.inputs) for part in self._parts]
