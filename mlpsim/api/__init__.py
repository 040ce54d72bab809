"""The public Python functions. The command line is a thin layer over them."""

from mlpsim.api.inspection import inspect
from mlpsim.api.own_functions import register_activation, register_rule
from mlpsim.api.result import Result, load
from mlpsim.api.studies import StudyResult, study
from mlpsim.api.training import train
from mlpsim.api.viewing import ViewFigure, show
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.prediction import Prediction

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
