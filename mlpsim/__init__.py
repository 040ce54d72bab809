"""mlpsim: a simulator for learning and teaching multi-layer perceptrons.

The names in `__all__` and the two estimators are the public API. See docs/reference/python.md.
Everything else may change.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlpsim.api import (
        InputError,
        Prediction,
        Result,
        StudyResult,
        ViewFigure,
        inspect,
        load,
        register_activation,
        register_rule,
        show,
        study,
        train,
    )
    from mlpsim.api.estimators import MLPClassifier as MLPClassifier
    from mlpsim.api.estimators import MLPRegressor as MLPRegressor

__all__ = [
    "InputError",
    "Prediction",
    "Result",
    "StudyResult",
    "ViewFigure",
    "inspect",
    "load",
    "register_activation",
    "register_rule",
    "show",
    "study",
    "train",
]
# These need scikit-learn, which `from mlpsim import *` must not.
_ESTIMATORS = ["MLPClassifier", "MLPRegressor"]


def __dir__() -> list[str]:
    return __all__ + _ESTIMATORS if find_spec("sklearn") else __all__


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `mlpsim --help` need not wait for NumPy.
    if name in __all__:
        return getattr(import_module("mlpsim.api"), name)
    if name in _ESTIMATORS:
        return getattr(import_module("mlpsim.api.estimators"), name)
    raise AttributeError(f"module 'mlpsim' has no attribute '{name}'")
