"""mlpsim: a simulator for learning and teaching multi-layer perceptrons.

The names in `__all__` are the public API; docs/python.md describes them. Everything else may change.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlpsim.api import InputError, Prediction, Result, StudyResult, inspect, load, study, train

__all__ = ["InputError", "Prediction", "Result", "StudyResult", "inspect", "load", "study", "train"]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `mlpsim --help` need not wait for NumPy.
    if name in __all__:
        from mlpsim import api

        return getattr(api, name)
    raise AttributeError(f"module 'mlpsim' has no attribute '{name}'")
