"""Chooses the settings that the user left open. docs/reference/training.md#defaults gives the reasons."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.builtins import builtin
from mlpsim.data.dataset import Dataset
from mlpsim.data.problem import Problem
from mlpsim.experiment.autoencoder.defaults import AUTOENCODER_SCALE, autoencoder_settings, carried_over
from mlpsim.experiment.settings import Experiment
from mlpsim.learning import minimized_error
from mlpsim.learning.methods import METHODS
from mlpsim.learning.settings import MOST_SHIFT
from mlpsim.network.registering import is_registered
from mlpsim.network.settings import MOST_WEIGHTS

# Choosing any of these leaves the others as backpropagation is taught: sigmoid units and the squared error.
OUTPUT_KEYS = frozenset({"output_activation", "error", "targets", "output_per_class"})
COURSE_RATE = 0.3
_COURSE_INPUTS = 960
_UNBOUNDED = ("linear", "relu", "leaky-relu")
_FEWEST_HIDDEN, _MOST_HIDDEN = 20, 100
_LONGEST_AT_FULL_RATE = 10.0  # the root mean square length of the examples
_SAMPLED_EXAMPLES = 100
# The rates of Adam and RMSprop, each for layers of at most so many sources, and then for wider ones.
_STEP_SIZES, _SMALLEST_STEP_SIZE = ((8, 0.03), (24, 0.01), (80, 0.003)), 0.001
_SCHEDULE_STEPS = 4  # in a run
_SMALLEST_SHIFTED_SIDE, _SIDE_FOR_EACH_PIXEL_OF_SHIFT = 16, 30
_LEAST_NEIGHBOR_CORRELATION = 0.2  # below this, a picture moved by one pixel hardly resembles itself


def reading_defaults(experiment: Experiment) -> dict[str, Any]:
    """Return the defaults that are known before the data is read: a built-in's, and then the method's."""
    own = builtin(experiment.source)
    return {**(own.settings if own else {}), **METHODS[experiment.method].defaults}


def preparing_defaults(dataset: Dataset, experiment: Experiment) -> dict[str, Any]:
    """Return the defaults that are known once the data is read, which include its scaling."""
    if experiment.asks_for_autoencoder(dataset.label_names):
        return {**reading_defaults(experiment), "scale": AUTOENCODER_SCALE}
    if dataset.table:
        scale = "normalize" if experiment.shape else "standardize"
    else:
        scale = "normalize" if dataset.image_size else "none"
    return {"scale": scale, **reading_defaults(experiment)}


def usual_settings(problem: Problem, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Return the defaults that suit the prepared data and the settings that the user has `chosen`.

    Later ones win: those for the kind of data, a built-in's own, and the method's.
    """
    usual = {"best_by": "minimized", **_settings_for_data(problem, chosen)}
    settings = Experiment().updated({**usual, **chosen})
    if settings.update_rule.rate_is_step_size and "rule" in METHODS[settings.method].uses:
        usual["rate"] = suitable_rate(problem, settings)  # a built-in's own is for plain descent
    if settings.schedule != "constant":
        usual["schedule_epochs"] = _schedule_epochs(settings)
    return usual


def settings_that_follow(
    problem: Problem, old: Experiment, new: Experiment, preset_rates: Collection[float]
) -> dict[str, Any]:
    """Return the rate that a new rule or new class weights bring, and the length of a new schedule.

    A value that the user set is kept. A rate that is a default, or one of the `preset_rates`, is not theirs.
    """
    following: dict[str, Any] = {}
    other_scale = new.update_rule.rate_is_step_size != old.update_rule.rate_is_step_size
    if other_scale and (old.rate in preset_rates or _has_usual_rate(problem, old)):
        following["rate"] = _usual_rate(problem, new)
    if new.class_weights != old.class_weights and old.rate == _usual_rate(problem, old):
        following["rate"] = _usual_rate(problem, new)
    has_usual_length = old.schedule == "constant" or old.schedule_epochs == _schedule_epochs(old)
    if new.schedule not in (old.schedule, "constant") and has_usual_length:
        following["schedule_epochs"] = _schedule_epochs(new)
    return following


def _usual_rate(problem: Problem, settings: Experiment) -> float:
    others = {key: value for key, value in settings if key != "rate"}
    return float(usual_settings(problem, others).get("rate", COURSE_RATE))


def _has_usual_rate(problem: Problem, settings: Experiment) -> bool:
    """Return whether the rate is a default. It may date from another batch size or other units."""
    if settings.update_rule.rate_is_step_size:
        return settings.rate in (_SMALLEST_STEP_SIZE, *(size for _, size in _STEP_SIZES))
    at_first = usual_settings(problem, {"source": settings.source, "method": settings.method})
    by_example = _usual_rate(problem, settings.updated({"batch": 1}))
    return settings.rate in (_usual_rate(problem, settings), by_example, at_first.get("rate"), COURSE_RATE)


def _schedule_epochs(settings: Experiment) -> int:
    return max(settings.epochs // _SCHEDULE_STEPS if settings.schedule == "step" else settings.epochs, 1)


def _settings_for_data(problem: Problem, chosen: Mapping[str, Any]) -> dict[str, Any]:
    asked = Experiment().updated(chosen)
    given = {
        **preparing_defaults(problem.dataset, asked),
        **METHODS[asked.method].defaults_for(problem, asked.source),
    }
    if problem.coding.reconstructs:  # of a built-in's settings, only those of its data suit an autoencoder
        return {**{key: given[key] for key in carried_over(given)}, **autoencoder_settings(problem, chosen)}
    dataset = problem.dataset
    if not (dataset.table or dataset.image_size):  # a puzzle, which brings its own network
        if problem.coding.classes:
            return given
        return {"output_activation": "linear", "rate": 0.01, **given}
    # Only a method that uses all of them can descend cross-entropy. Annealing does worse with softmax.
    decided = bool(OUTPUT_KEYS & {*given, *chosen}) or not METHODS[asked.method].uses >= OUTPUT_KEYS
    usual = {"hidden": _hidden_units(problem), **_output_layer(problem, decided)}
    if dataset.image_size:
        usual |= {"epochs": 100, "first_weights": "zero-first", "shift": _shift(problem)}
    usual |= given
    return {"rate": suitable_rate(problem, Experiment().updated({**usual, **chosen})), **usual}


def suitable_rate(problem: Problem, settings: Experiment) -> float:
    """Return a learning rate for these units, this batch size and inputs of this length.

    It assumes the usual momentum.
    """
    if settings.update_rule.rate_is_step_size and "rule" in METHODS[settings.method].uses:
        if settings.update_rule.usual_rate:
            return settings.update_rule.usual_rate
        # Every weight moves by about the rate, so a unit's net input moves by that times its sources.
        widest = max([problem.train.inputs.shape[1], *settings.hidden])
        return next((size for most, size in _STEP_SIZES if widest <= most), _SMALLEST_STEP_SIZE)
    if _is_course_network(problem, settings):
        return COURSE_RATE
    rate = (
        _rate_for_units(settings) * _batch_factor(problem, settings) / _class_weight_factor(problem, settings)
    )
    inputs = _sample(problem.train.inputs)
    length = math.sqrt(np.einsum("ij,ij->", inputs, inputs, dtype=np.float64) / len(inputs))
    if length > _LONGEST_AT_FULL_RATE:
        rate *= _LONGEST_AT_FULL_RATE / length
    return float(f"{rate:.1g}")


def are_course_faces(dataset: Dataset) -> bool:
    """Return whether these are the CMU faces, or the synthetic ones that stand in for them."""
    return dataset.image_size is not None and dataset.labels.keys() >= {"person", "pose", "eyes"}


def _sample(rows: NDArray[Any]) -> NDArray[Any]:
    """Return enough of the rows to judge them by, evenly spaced."""
    return rows[:: max(1, len(rows) // _SAMPLED_EXAMPLES)]


def _hidden_units(problem: Problem) -> int:
    classes = len(problem.coding.classes)
    if not problem.dataset.image_size:
        wanted = max(3 * classes, _FEWEST_HIDDEN)
    elif not are_course_faces(problem.dataset):
        wanted = max(classes, _FEWEST_HIDDEN)
    elif classes == 2:
        wanted = 4
    elif problem.coding.target == "pose":
        wanted = 3
    else:
        wanted = max(classes, 10)
    outputs = classes or len(problem.coding.output_names)
    within_limit = (MOST_WEIGHTS - outputs) // (problem.train.inputs.shape[1] + 1 + outputs)
    return max(min(wanted, _MOST_HIDDEN, within_limit), 1)


def _shift(problem: Problem) -> int:
    """Return how many pixels a training picture may move, or 0 where that would not help."""
    dataset = problem.dataset
    side = min(dataset.image_shape[:2])
    if side < _SMALLEST_SHIFTED_SIDE or not problem.coding.classes or problem.coding.graded:
        return 0
    # Cropped faces are aligned already, and the course's few units have no room for shifted copies.
    if dataset.crops or are_course_faces(dataset):
        return 0
    pictures = dataset.inputs[_sample(problem.train.rows)].reshape(-1, *dataset.image_shape)
    pictures = pictures - pictures.mean(axis=0)
    down, across = (pictures[:, 1:] * pictures[:, :-1]), (pictures[:, :, 1:] * pictures[:, :, :-1])
    if min(down.mean(), across.mean()) <= _LEAST_NEIGHBOR_CORRELATION * np.square(pictures).mean():
        return 0
    return min(max(round(side / _SIDE_FOR_EACH_PIXEL_OF_SHIFT), 1), MOST_SHIFT)


def _output_layer(problem: Problem, decided: bool) -> dict[str, Any]:
    classes = len(problem.coding.classes)
    if not classes:
        return {"output_activation": "linear"}
    if decided or problem.coding.graded:  # softmax cannot put out a hill of targets
        return {}
    if classes == 2:  # one sigmoid output that descends cross-entropy is softmax for two classes
        return {"error": "cross-entropy"}
    return {"output_activation": "softmax"}


def _is_course_network(problem: Problem, settings: Experiment) -> bool:
    return (
        are_course_faces(problem.dataset)
        and problem.dataset.inputs.shape[1] <= _COURSE_INPUTS
        and settings.output_activation == "sigmoid"
        and not settings.cross_entropy
        and set(settings.activations) == {"sigmoid"}
        and (settings.batch == 1 or settings.adaptive)
    )


def _rate_for_units(settings: Experiment) -> float:
    """Return the rate for updates after each example. A sigmoid's slope is at most a quarter of tanh's."""
    *hidden, output = settings.activations
    if output in _UNBOUNDED or is_registered(output):
        return 0.01
    if set(hidden) - {"sigmoid"}:
        return 0.02 if settings.cross_entropy or output != "sigmoid" else 0.1
    return 0.3 if output == "sigmoid" and not settings.cross_entropy else 0.1


def _class_weight_factor(problem: Problem, settings: Experiment) -> float:
    """Return by how much class weights lengthen the steps. A batch evens out its few heavy examples."""
    if "class_weights" not in METHODS[settings.method].uses:
        return 1.0
    weights = minimized_error.example_weights(problem.train, problem, settings)
    if weights is None:
        return 1.0
    mean, weighted_mean = float(weights.mean()), float(np.average(weights, weights=weights))
    return mean + (weighted_mean - mean) / settings.batch_size(len(weights))


def _batch_factor(problem: Problem, settings: Experiment) -> float:
    """Return by how much a batch raises the rate, since its mean gradient is steadier than an example's."""
    if settings.adaptive:  # these rules find their own steps
        return 1.0
    examples = settings.batch_size(len(problem.train))
    factor = min(math.sqrt(examples), 3 if settings.output_activation in _UNBOUNDED else 10)
    return factor if settings.batch_mean else factor / examples
