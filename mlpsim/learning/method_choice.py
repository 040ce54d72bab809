"""Adds the choice of a method to the methods' own settings. Its names and titles come from their table."""

from typing import TYPE_CHECKING, Annotated, Literal

from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.methods import METHODS
from mlpsim.settings import ANY_CASE, Effect, setting

if TYPE_CHECKING:  # mypy cannot read names from a table
    MethodName = str
else:
    MethodName = Literal[*METHODS]


class LearningSettings(MethodSettings):
    method: Annotated[MethodName, ANY_CASE] = setting(
        "Method",
        "How the network learns. Backpropagation is the usual method. Cascade correlation and C2FS add "
        "hidden units one at a time. Annealing tries random changes. Restarts, committees and boosting train "
        "several networks. Rosenblatt has a fixed random hidden layer. The last four methods are for single "
        "neurons.",
        Effect.PREPARE,
        default="backprop",
        choices={name: method.title for name, method in METHODS.items()},
        choice_needs={name: "a label" for name, method in METHODS.items() if not method.trains_autoencoders},
    )
