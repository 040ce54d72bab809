"""The public Python functions. The command line is a thin layer over them."""

from mlpsim.api.inspection import inspect
from mlpsim.api.result import Result, load
from mlpsim.api.studies import StudyResult, study
from mlpsim.api.training import train
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.prediction import Prediction

__all__ = ["InputError", "Prediction", "Result", "StudyResult", "inspect", "load", "study", "train"]
