"""Offers mlpsim's methods as scikit-learn estimators. No other module imports scikit-learn."""

import inspect
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlpsim.api.result import Result
from mlpsim.api.training import train_project
from mlpsim.data.coding import sorted_classes
from mlpsim.data.in_memory.examples import TITLE, numbered_names
from mlpsim.data.readers.tables.layout import distinct_names
from mlpsim.data.settings import FROM_PYTHON
from mlpsim.data.tables.columns import encode, matched_to_columns
from mlpsim.data.tables.examples import dataset_of_table
from mlpsim.data.tables.table import Cells, Table, as_text
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import run_on
from mlpsim.learning.methods import METHODS
from mlpsim.network.activations import Floats
from mlpsim.settings import Effect

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "MLPClassifier and MLPRegressor need scikit-learn 1.6 or later: pip install -U scikit-learn. "
        "mlpsim.train((X, y)) works without it."
    ) from error

# `fit` decides these: every column of X is an input, and y is the target as it stands.
_DECIDED_BY_FIT = ("target", "task", "versus", "use", "spelling")
# All other settings are parameters, except those that say how files are read.
PARAMETERS = tuple(
    key
    for key, control in Experiment.controls().items()
    if control.effect != Effect.READ and key not in _DECIDED_BY_FIT
)
_NUMBERS_WITH_GAPS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}
_SHARPNESS = 50  # of the bend that keeps an output beyond its targets between 0 and 1


def _with_settings_as_parameters(initialize: Callable[..., None]) -> Callable[..., None]:
    """Give a constructor the signature from which scikit-learn and `help` read its parameters."""
    kind = inspect.Parameter
    keywords = [kind(key, kind.KEYWORD_ONLY, default=None) for key in (*PARAMETERS, "random_state")]
    vars(initialize)["__signature__"] = inspect.Signature(
        [kind("self", kind.POSITIONAL_OR_KEYWORD), *keywords]
    )
    return initialize


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """This is what the classifier and the regressor share."""

    random_state: Any

    @_with_settings_as_parameters
    def __init__(self, **settings: Any) -> None:
        names = (*PARAMETERS, "random_state")
        for key in settings:
            if key not in names:
                raise TypeError(
                    f"{type(self).__name__} has no parameter '{key}'. See `mlpsim list settings`."
                )
        for key in names:
            setattr(self, key, settings.get(key))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _train(self, inputs: Floats, targets: Sequence[Cells], task: str) -> None:
        """Train on all the examples, unless the user's split or the method needs some for validation."""
        chosen = {key: getattr(self, key) for key in PARAMETERS if getattr(self, key) is not None}
        table = self._table(inputs, targets)
        target_names = table.names[inputs.shape[1] :]
        if task == "classification":
            table = replace(table, categorical=target_names)
        decided = {"source": FROM_PYTHON, "task": task, "target": target_names, "use": f"1-{inputs.shape[1]}"}
        run = run_on(dataset_of_table(table), {**self._seeds(), **_usual_split(chosen), **chosen, **decided})
        project = train_project(Project(run), chosen, None)
        self.result_ = Result(project)
        self.n_iter_ = project.run.state.epoch
        if project.run.state.diverged:
            warnings.warn(self.result_.message, ConvergenceWarning, stacklevel=3)

    def _seeds(self) -> dict[str, int]:
        seed = self.random_state
        if seed is None:
            return {}
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        return {"seed": int(seed), "data_seed": int(seed)}

    def _table(self, inputs: Floats, targets: Sequence[Cells] = ()) -> Table:
        numbered = numbered_names(inputs.shape[1])
        target_names = ["y"] if len(targets) == 1 else [f"y{number + 1}" for number in range(len(targets))]
        names = distinct_names([*getattr(self, "feature_names_in_", numbered), *target_names])
        return Table(TITLE, names, [*inputs.T.copy(), *targets], np.arange(1, len(inputs) + 1))

    def _outputs(self, X: Any) -> Floats:
        check_is_fitted(self)
        table = self._table(validate_data(self, X, reset=False, **_NUMBERS_WITH_GAPS))
        model = self.result_._model
        return model.outputs(encode(matched_to_columns(table, model.schema, header=True), model.schema)[0])


class MLPClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """A scikit-learn classifier that learns by any of mlpsim's methods.

    Its parameters are the settings of `mlpsim list settings`, and None leaves one at the default that suits
    the data. `random_state` stands for both `seed` and `data_seed`. After `fit`, `result_` is the `Result`.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Train on all of X, unless `split` or the method holds some examples out."""
        inputs, labels = validate_data(self, X, y, ensure_min_samples=2, **_NUMBERS_WITH_GAPS)
        check_classification_targets(labels)
        classes, places = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise InputError("y has only one class, so there is nothing to learn.")
        self._train(inputs, [_class_names(classes)[places]], "classification")
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the class of each example."""
        outputs = self._outputs(X)
        return np.asarray(self.classes_[self.result_._model.coding.answers(outputs)])

    def predict_proba(self, X: Any) -> Floats:
        """Return for each example a share for each of `classes_`. The shares add up to 1.

        Softmax outputs are returned as they are. Others count by where they lie between their two targets.
        """
        outputs, model = self._outputs(X), self.result_._model
        if model.network.layers[-1].activation == "softmax":
            return outputs
        shares = (outputs - model.coding.low) / (model.coding.high - model.coding.low)
        if shares.shape[1] == 1:
            shares = np.hstack([1 - shares, shares])
        # Cutting off at zero would give ties, which lose the order of the classes and of the examples.
        shares = np.logaddexp(0, np.maximum(_SHARPNESS * shares, -700))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))


class MLPRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """A scikit-learn regressor that learns one or several numbers by any of mlpsim's methods that can.

    Its parameters and `result_` are those of `MLPClassifier`.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Train on all of X, unless `split` or the method holds some examples out."""
        inputs, numbers = validate_data(
            self, X, y, multi_output=True, y_numeric=True, ensure_min_samples=2, **_NUMBERS_WITH_GAPS
        )
        columns = np.array(numbers, np.float64).reshape(len(inputs), -1).T
        self._train(inputs, list(columns), "regression")
        return self

    def predict(self, X: Any) -> Floats:
        """Return a number for each example, or a row of numbers if y had several columns."""
        outputs = self._outputs(X)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs


def _usual_split(chosen: dict[str, Any]) -> dict[str, Any]:
    """Return a split that trains on everything, or warn that the method needs held-out examples."""
    if "split" in chosen:
        return {}
    method = METHODS[Experiment().updated(chosen).method]
    if "split" not in method.defaults:
        return {"split": (100, 0, 0)}
    *needed, test = method.defaults["split"]
    shares = (*(100 * share / (100 - test) for share in needed), 0)
    warnings.warn(
        f"{method.title} makes its choices on held-out examples, so it fits its weights to {shares[0]:g}% of "
        f"X. To choose the shares, and to end this warning, give split, as in split={shares}.",
        stacklevel=4,
    )
    return {"split": shares}


def _class_names(classes: NDArray[Any]) -> NDArray[np.str_]:
    """Return the labels as text if mlpsim keeps those apart and in the same order, and else their places."""
    names = np.array([str(label) for label in classes.tolist()])
    if "" not in names and sorted_classes(names, "exact")[0] == tuple(names):
        return names
    return as_text(np.arange(len(classes), dtype=np.float64))
