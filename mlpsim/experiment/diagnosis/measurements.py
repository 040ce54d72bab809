"""The measurements that several diagnoses share. Each is taken when first needed, and never on test data."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part, Problem
from mlpsim.experiment.diagnosis.data_measurements import measure_data
from mlpsim.experiment.diagnosis.linear_baseline import sample_rows
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import holds
from mlpsim.experiment.setup.defaults import suitable_rate
from mlpsim.learning import minimized_error
from mlpsim.learning.state import Scores
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

FEWEST_EPOCHS = 10  # that make a trend
_USUAL_MOMENTUM = 0.3  # which suitable_rate assumes
_MOST_WEIGHED_EXAMPLES = 1000
_MOST_PRODUCTS = 4_000_000  # in one pass of the sample through the network


def last_change(run: Run) -> int:
    """Return the epoch at which a setting, the examples or the weights were last changed, or else 0."""
    return max([0, *(each.epoch for each in run.changes), *(each.epoch for each in run.interventions)])


def usual_rate(problem: Problem, settings: Experiment) -> float:
    """Return the default rate for these settings, adjusted for how far momentum lengthens the steps."""
    if settings.update_rule.rate_is_step_size:  # such a rule has no momentum
        return suitable_rate(problem, settings)
    rate = suitable_rate(problem, settings) / (1 - _USUAL_MOMENTUM)
    return rate if settings.momentum_form == "averaged" else rate * max(1 - settings.momentum, 0.1)


class WeightedAccuracy(NamedTuple):
    """These are accuracies in which each example counts by the weight of its class."""

    of_network: float
    of_guessing: float  # always naming the class with the most weight in all

    @property
    def mistakes_left(self) -> float:
        """Return the network's weighted mistakes, where 1 is those of guessing."""
        return (1 - self.of_network) / (1 - self.of_guessing) if self.of_guessing < 1 else 0.0


class RunMeasurements:
    def __init__(self, run: Run) -> None:
        self.run, self.settings, self.network = run, run.experiment, run.state.latest.network
        self.scores, self.epoch = run.state.latest.scores, run.state.epoch
        self.data = measure_data(run.problem)
        self.ended = run.stop_reason is not None
        # Class weights give up plain accuracy and squared error on purpose, so those cannot judge the run.
        self.weighs_classes = minimized_error.has_class_weights(run.problem, run.experiment)

    @property
    def finds_own_rates(self) -> bool:
        """Return whether the rule makes up for a rate that is too high or low, which Adam does not."""
        return self.settings.adaptive and not self.settings.update_rule.rate_is_step_size

    @property
    def has_high_momentum(self) -> bool:
        return self.settings.update_rule.has_momentum and self.settings.momentum > 0.9

    def weighted_accuracy(self, network: Network, part: Part) -> WeightedAccuracy:
        """Return how the network does on a sample of these examples, under the run's class weights."""
        problem, rows = self.run.problem, sample_rows(len(part), _MOST_WEIGHED_EXAMPLES)
        truth = part.truth[rows]
        weights = self._example_weights(part)[rows]
        right = problem.coding.are_right(problem.coding.answers(network.outputs(part.inputs[rows])), truth)
        heaviest = np.bincount(truth, weights).max()
        return WeightedAccuracy(float(weights[right].sum() / weights.sum()), float(heaviest / weights.sum()))

    def _example_weights(self, part: Part) -> NDArray[np.float64]:
        weights = minimized_error.example_weights(part, self.run.problem, self.settings)
        return np.ones(len(part)) if weights is None else weights.astype(np.float64)

    @cached_property
    def guess_loss(self) -> float:
        """Return the minimized error of the best answer that ignores the inputs."""
        train = self.run.problem.train
        mean = np.average(train.targets, axis=0, weights=self._example_weights(train))
        outputs = np.broadcast_to(mean, train.targets.shape)
        return minimized_error.loss(outputs, train, self.run.problem, self.settings)

    @cached_property
    def usual_rate(self) -> float:
        return usual_rate(self.run.problem, self.settings)

    @cached_property
    def since(self) -> int:
        """Return the epoch whose scores the last change starts from. The curve before it is not judged."""
        run = self.run
        starts = [each.epoch + bool(each.position) for each in run.changes]
        # An edit leaves the curve's point as it was, unless the run had not begun.
        starts += [each.epoch + bool(each.epoch or each.position) for each in run.interventions]
        return min(max(starts, default=0), self.epoch)

    def curve(self, name: str) -> NDArray[np.float64]:
        """Return one field of Scores for each epoch since the last change."""
        history = self.run.history
        return history.curve(name)[np.searchsorted(history.epochs, self.since) :]

    @cached_property
    def best(self) -> tuple[int, Scores]:
        """Return the epoch of the lowest validation error since the last change, and its scores."""
        best, history = self.run.state.best, self.run.history
        if best.epoch >= self.since:
            return best.epoch, best.scores
        errors = self.curve("validation_error")
        place = int(errors.argmin()) - len(errors)
        return int(history.epochs[place]), Scores(*history.scores[place].tolist())

    @property
    def kept_scores(self) -> Scores:
        """Return the scores of the weights that the user would get."""
        return self.best[1] if self.run.keeps_best else self.scores

    @property
    def has_trend(self) -> bool:
        return self.epoch - self.since >= FEWEST_EPOCHS and len(self.recent) >= 4  # a long history is thinned

    @cached_property
    def recent(self) -> NDArray[np.float64]:
        """Return the training error over the last third of the time since the last change."""
        return self.recent_curve("train_error")

    def recent_curve(self, name: str) -> NDArray[np.float64]:
        """Return one field of Scores or Losses over the last third of the time since the last change."""
        history = self.run.history
        start = max(self.epoch - max((self.epoch - self.since) // 3, FEWEST_EPOCHS - 2), self.since)
        return history.curve(name)[history.epochs >= start]

    @property
    def unexplained(self) -> float:
        """Return the recent training error, where 1 is that of guessing."""
        return float(np.median(self.recent[-5:])) / self.data.guess_error

    @cached_property
    def falling(self) -> bool:
        recent = self.recent_curve("train_loss") if self.weighs_classes else self.recent
        early, late = (float(half.mean()) for half in np.array_split(recent, 2))
        return late < 0.96 * early

    @cached_property
    def poor(self) -> bool:
        """Return whether much is left to learn. Odd units are no fault in a network that works."""
        if self.weighs_classes and self.has_trend:
            return self.weighted_accuracy(self.network, self.run.problem.train).mistakes_left > 0.5
        least = self._lost_in_the_code
        has_much_left = self.has_trend and self.unexplained > least + 0.25 * (1 - least)
        return has_much_left and not self.scores.train_accuracy > 0.97

    @property
    def _lost_in_the_code(self) -> float:
        """Return the share of the variance that PCA loses with a code as wide as an autoencoder's, or 0."""
        if not (self.run.problem.coding.reconstructs and self.settings.hidden):
            return 0.0
        return float(self.data.component_shares[min(self.settings.hidden) :].sum())

    @property
    def stuck(self) -> bool:
        return self.poor and (self.ended or not self.falling)

    @property
    def memorizing(self) -> bool:
        """Return whether what it gains on the training examples has long stopped showing on the others."""
        epoch, best = self.best
        long_ago = len(self.run.problem.validation) > 0 and epoch < (self.since + self.epoch) / 2
        return long_ago and self.scores.train_error < 0.95 * best.train_error

    @cached_property
    def harsh_regularizers(self) -> dict[str, str]:
        """Return the names of the regularizers that are strong enough here to stop learning, by setting."""
        settings = self.settings
        # A rule whose steps do not shrink with the slope bears far more decay.
        harsh_decay = settings.rate * (0.1 if settings.update_rule.rate_is_step_size else 0.005)
        remedies = (
            ("decay", "weight decay", settings.decay > harsh_decay),
            ("l1", "L1 penalty", settings.l1 > 0.0025),
            ("dropout", "dropout", settings.dropout > 0.5 and bool(settings.hidden)),
            ("l2", "L2 penalty", settings.l2 > 0.0025),
            ("noise", "input noise", settings.noise > self.data.inputs.std(axis=0).max()),
            ("weight_noise", "weight noise", settings.weight_noise > 0.5),
        )
        return {key: name for key, name, strong in remedies if strong}

    @property
    def has_bottleneck(self) -> bool:
        """Return whether a hidden layer is too narrow to give each class its own pattern of on and off."""
        return any(2**units < len(self.run.problem.coding.classes) for units in self.settings.hidden)

    @property
    def is_puzzle(self) -> bool:
        """Return whether the data is a built-in one that is not drawn at random, and so has no noise."""
        return self.run.problem.dataset.synthetic and not holds("sampled", self.run)

    @property
    def lists_every_case(self) -> bool:
        """Return whether no new example can exist, as in a built-in puzzle or the user's own truth table."""
        if self.run.problem.dataset.image_size:
            return False
        inputs = self.data.inputs
        is_binary = ((inputs == inputs.min(axis=0)) | (inputs == inputs.max(axis=0))).all()
        return self.is_puzzle or bool(is_binary and len(np.unique(inputs, axis=0)) == 2 ** inputs.shape[1])

    @property
    def is_pruned_or_frozen(self) -> bool:
        """Return whether any weight is pruned or frozen, which holds a network back on purpose."""
        return any(layer.learns is not None or layer.exists is not None for layer in self.network.layers)

    @property
    def first_network(self) -> Network:
        return self.run.restore_points[0].state.network

    @cached_property
    def values(self) -> list[Floats]:
        """Return each layer's values, with a row for each example of the sample."""
        return self.values_in(self.network)

    def values_in(self, network: Network) -> list[Floats]:
        rows = max(16, _MOST_PRODUCTS // sum(weights.size for weights in network.weights))
        values = network.forward(self.data.inputs[:rows])[1]
        return [values[:, units] for units in network.places]
