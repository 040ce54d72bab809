"""What can be measured of an autoencoder, and done to its code."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.errors import InputError
from mlpsim.experiment.autoencoder.codes import ExploredCode, reconstructed, reset_code, set_code
from mlpsim.experiment.examples.mistakes import grouping_by
from mlpsim.experiment.hidden_space.projection import sample_of
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, Value, button


def _of_code(
    read: Callable[[ExploredCode], Value], otherwise: Value = math.nan
) -> Callable[[Workspace], Value]:
    """Return a measure that has the value `otherwise` unless the run is an autoencoder with a code."""

    def measured(workspace: Workspace) -> Value:
        has_code = workspace.run.problem.coding.reconstructs and workspace.run.experiment.hidden
        return read(ExploredCode.of(workspace)) if has_code else otherwise

    return measured


def _labels(code: ExploredCode) -> NDArray[np.str_]:
    """Return each example's value of the label that colors the map."""
    grouping = grouping_by(code.evaluation.run.problem, code.display.break_down_by)
    return np.array(grouping.values)[grouping.value_of_example]


def _variance_explained(workspace: Workspace) -> float:
    run = workspace.run
    problem, score = run.problem, run.score("validation")
    if not problem.coding.reconstructs or score is None:
        return math.nan
    means = np.broadcast_to(problem.train.targets.mean(axis=0), problem.validation.targets.shape)
    guess = problem.score(problem.validation, means).error
    return 1 - score.error / guess if guess else math.nan


def _decoded_label(code: ExploredCode) -> str:
    train = code.evaluation.run.problem.train
    nearest = np.linalg.norm(train.targets - code.decoded.astype(np.float32), axis=1).argmin()
    return str(_labels(code)[train.rows[nearest]])


def _neighbors_alike(code: ExploredCode) -> float:
    sample = sample_of(code.evaluation)
    values, labels = sample.values[:, code.evaluation.network.places[code.layer]], _labels(code)[sample.rows]
    distances = (values**2).sum(axis=1) - 2 * values @ values.T  # less a constant in each row
    np.fill_diagonal(distances, np.inf)
    return float(np.mean(labels[distances.argmin(axis=1)] == labels))


def _move_code_to(workspace: Workspace, label: str) -> None:
    """Set the code to that of the training picture with this label that is reconstructed best."""
    code, train = ExploredCode.of(workspace), workspace.run.problem.train
    pictures = train.truth[_labels(code)[train.rows] == label]
    if not len(pictures):
        raise InputError(f"No training picture has the label '{label}'.")
    best = np.linalg.norm(reconstructed(code.evaluation, pictures) - pictures, axis=1).argmin()
    values = code.evaluation.values(pictures[[best]])[0, code.evaluation.network.places[code.layer]]
    set_code(workspace, values.tolist())


def _read_code(given: Any) -> list[float]:
    try:
        return [float(value) for value in (given if isinstance(given, list) else str(given).split(","))]
    except (TypeError, ValueError):
        raise InputError("It needs a number for each unit of the code, written like [0.5, -0.2].") from None


MEASURES = {
    "variance_explained": Measure(
        "The share of the validation pictures' variance that an autoencoder's kept weights reconstruct",
        _variance_explained,
    ),
    "code_units": Measure("Units in an autoencoder's code", _of_code(lambda code: len(code.values))),
    "code_moved": Measure("The code has been set by hand", _of_code(lambda code: code.is_moved, False)),
    "decoded_label": Measure(
        "The label of the training picture that is most like the decoded one", _of_code(_decoded_label, "")
    ),
    "neighbors_alike": Measure(
        "The share of examples whose nearest neighbor in the code has their label", _of_code(_neighbors_alike)
    ),
}
BUTTONS = ()
ACTIONS = {
    "set-code": ActionKind(_read_code, set_code, lambda _: "move the code"),
    "move-code-to": ActionKind(str, _move_code_to, lambda label: f"drag the code to the examples of {label}"),
    "reset-code": button("Reset the code", reset_code),
}
