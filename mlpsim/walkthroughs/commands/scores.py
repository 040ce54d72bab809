"""What can be measured of any run."""

import math
from collections.abc import Callable

import numpy as np

from mlpsim.experiment.hidden_space.codes import hidden_codes
from mlpsim.experiment.shown_error import shown_error
from mlpsim.experiment.unit_pictures import weight_pictures
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.schedules import rate_at
from mlpsim.network.activations import Floats
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure

ACTIONS: dict[str, ActionKind] = {}
BUTTONS = ()


def _updates(workspace: Workspace) -> int:
    run, examples = workspace.run, len(workspace.run.problem.train)
    size = run.experiment.batch_size(examples)
    return run.state.epoch * math.ceil(examples / size) + math.ceil(run.state.position / size)


def _weights(workspace: Workspace) -> Floats:
    return np.concatenate([matrix[:, :-1].ravel() for matrix in workspace.run.state.network.weights])


def _hidden_values(workspace: Workspace) -> Floats:
    """Return the first layer's values, with a row for each training example."""
    network = workspace.run.state.network
    return network.forward(workspace.run.problem.train.inputs)[1][:, network.places[0]]


def _saturated(workspace: Workspace) -> float:
    activation = workspace.run.state.network.layers[0].activation
    if activation not in ("sigmoid", "tanh"):
        return 0.0
    values = _hidden_values(workspace)
    centered = 2 * values - 1 if activation == "sigmoid" else values
    return float((np.abs(centered) > 0.95).mean())


def _first_layer_change(workspace: Workspace) -> float:
    """Return how far training has moved the weight of the first layer that it has moved most."""
    run = workspace.run
    first, now = run.restore_points[0].state.network.weights[0], run.state.network.weights[0]
    return float(np.abs(now - first).max()) if first.shape == now.shape else math.nan


def _wrong_labels_learned(workspace: Workspace) -> float:
    """Return the share of the wrongly labeled examples that the weights on show answer with that label."""
    problem = workspace.run.problem
    rows = np.flatnonzero(problem.has_wrong_label)
    if not len(rows):
        return math.nan
    outputs = workspace.evaluation.model.outputs(problem.dataset.inputs[rows])
    return float(np.mean(problem.coding.answers(outputs) == problem.labels[rows]))


def _distinct_units(workspace: Workspace) -> int:
    return len(np.unique(workspace.run.state.network.weights[0].round(4) + 0.0, axis=0))


def _distinct_codes(workspace: Workspace) -> int:
    codes = hidden_codes(workspace.evaluation)
    return codes.distinct if codes else 0


def _of_pictures(read: Callable[[Floats], float]) -> Callable[[Workspace], float]:
    """Measure the first layer's weights, which `read` gets as [unit, row, column]."""

    def measured(workspace: Workspace) -> float:
        if not workspace.run.problem.dataset.image_size:
            return math.nan
        pictures = weight_pictures(workspace.evaluation)[0]
        if pictures.ndim == 4:
            pictures = pictures.mean(axis=-1)  # over the colors
        return read(pictures) if np.ptp(pictures) else math.nan

    return measured


def _smoothness(pictures: Floats) -> float:
    centered = pictures - pictures.mean(axis=(1, 2), keepdims=True)
    return float(np.mean(centered[:, :, 1:] * centered[:, :, :-1]) / np.mean(centered**2))


def _strongest_row(pictures: Floats) -> float:
    return int(np.abs(pictures.sum(axis=2)).sum(axis=0).argmax()) + 1


def _example_wrong(workspace: Workspace) -> bool:
    evaluation = workspace.evaluation
    return bool(evaluation.wrong[evaluation.part.rows == workspace.example].any())


def _example_label(workspace: Workspace) -> str:
    problem = workspace.run.problem
    return problem.coding.describe(problem.truth[workspace.example])


def _kept(about: str, split: str, field: str) -> Measure:
    def read(workspace: Workspace) -> float:
        score = workspace.test_score if split == "test" else workspace.run.score(split)
        value = getattr(score, field, None)
        return math.nan if value is None else float(value)

    return Measure(about, read)


def _latest(about: str, field: str) -> Measure:
    return Measure(about, lambda workspace: float(getattr(workspace.run.state.latest.scores, field)))


def _loss(about: str, place: int) -> Measure:
    return Measure(
        about, lambda w: shown_error([w.run], wants_squared=False).of(w.run.state.latest, w.run)[place]
    )


MEASURES: dict[str, Measure] = {
    "epoch": Measure("Whole epochs done", lambda w: w.run.state.epoch),
    "presented": Measure("Examples presented, over all epochs", lambda w: w.run.presented),
    "updates": Measure("Weight updates, at the present batch size", _updates),
    "finished": Measure(
        "The run has trained and stopped by itself, without diverging",
        lambda w: w.run.begun and w.run.stop_reason not in (None, "diverged"),
    ),
    "diverged": Measure("The run diverged", lambda w: w.run.state.diverged),
    "changed_midway": Measure("A setting was changed in mid-run", lambda w: bool(w.run.changes)),
    "train_error": _latest("Squared training error after the last epoch", "train_error"),
    "train_accuracy": _latest("Training accuracy after the last epoch, 0 to 1", "train_accuracy"),
    "validation_error": _latest("Squared validation error after the last epoch", "validation_error"),
    "validation_accuracy": _latest("Validation accuracy after the last epoch", "validation_accuracy"),
    "train_loss": _loss("The training error that is minimized, such as cross-entropy", 0),
    "validation_loss": _loss("The same on the validation examples", 1),
    "current_rate": Measure(
        "The learning rate of the next epoch, under its schedule",
        lambda w: float(rate_at(w.run.experiment, w.run.state.epoch)),
    ),
    "best_epoch": Measure("The epoch of the lowest validation error", lambda w: w.run.state.best.epoch),
    "kept_error": _kept("Validation error of the weights that are kept", "validation", "error"),
    "kept_accuracy": _kept("Their validation accuracy", "validation", "accuracy"),
    "revealed": Measure("The test score is on show", lambda w: w.test_score is not None),
    "test_error": _kept("Test error, while it is on show", "test", "error"),
    "test_accuracy": _kept("Test accuracy, while it is on show", "test", "accuracy"),
    "test_looks": Measure("Looks at the test set", lambda w: w.project.test_looks),
    "inputs": Measure("Input units", lambda w: w.run.state.network.inputs),
    "hidden_units": Measure("Hidden units in all", lambda w: sum(w.run.state.network.sizes[1:-1])),
    "hidden_layers": Measure("Hidden layers", lambda w: len(w.run.state.network.layers) - 1),
    "outputs": Measure("Output units", lambda w: w.run.state.network.sizes[-1]),
    "weights": Measure("Weights, biases included", lambda w: w.run.state.network.weight_count),
    "weight_size": Measure(
        "Root mean square of the weights, biases aside", lambda w: float(np.sqrt(np.mean(_weights(w) ** 2)))
    ),
    "largest_weight": Measure(
        "The largest weight's size, biases aside", lambda w: float(np.abs(_weights(w)).max())
    ),
    "first_layer_change": Measure(
        "The largest change of a first-layer weight since the run began; 0 if it has not learned",
        _first_layer_change,
    ),
    "saturated": Measure("Share of first-layer values on a flat end of sigmoid or tanh", _saturated),
    "distinct_units": Measure("First-layer units whose weights differ", _distinct_units),
    "distinct_codes": Measure("Different rounded codes in the narrowest hidden layer", _distinct_codes),
    "smoothness": Measure(
        "How alike neighboring pixels' weights are, from 0 for snow to 1", _of_pictures(_smoothness)
    ),
    "strongest_row": Measure(
        "The row of pixels whose weights add up to most, from 1 at the top", _of_pictures(_strongest_row)
    ),
    "classes": Measure("Classes; 0 for regression", lambda w: len(w.run.problem.coding.classes)),
    "train_examples": Measure("Training examples", lambda w: len(w.run.problem.train)),
    "validation_examples": Measure("Validation examples", lambda w: len(w.run.problem.validation)),
    "batch_size": Measure(
        "Examples in an update", lambda w: w.run.experiment.batch_size(len(w.run.problem.train))
    ),
    "low_target": Measure("The target for no", lambda w: w.run.problem.coding.low),
    "high_target": Measure("The target for yes", lambda w: w.run.problem.coding.high),
    "synthetic": Measure("The data is generated", lambda w: w.run.problem.dataset.synthetic),
    "wrong_labels_learned": Measure(
        "Share of the wrong labels that the weights on show give as their answer", _wrong_labels_learned
    ),
    "mistakes": Measure("Wrong answers among the examples on show", lambda w: int(w.evaluation.wrong.sum())),
    "unit": Measure(
        "The selected unit's number in its layer, from 1; 0 for none",
        lambda w: w.unit.number + 1 if w.unit else 0,
    ),
    "unit_layer": Measure(
        "Its layer, from 1 for the first hidden one; 0 for none", lambda w: w.unit.layer + 1 if w.unit else 0
    ),
    "example_chosen": Measure("An example has been selected", lambda w: w.example_chosen),
    "example_wrong": Measure("The network gets the selected example wrong", _example_wrong),
    "example_label": Measure("The selected example's true label", _example_label),
}
