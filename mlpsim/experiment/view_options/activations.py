"""The plots of the activation functions, and their options."""

from typing import Annotated

from pydantic import AfterValidator, Field

from mlpsim.network.activations import ACTIVATIONS
from mlpsim.settings import ANY_CASE, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "activation-function": ("inside", "a layer's activation function, and where its net inputs fall on it"),
    "activation-slope": ("inside", "the derivative of that activation function"),
}


def _comparable(name: str) -> str:
    choices = ["none", "all", *ACTIVATIONS]
    if name not in choices:
        raise ValueError(f"it must be one of {', '.join(choices)}")
    return name


class ActivationOptions(Settings):
    activation_layer: Annotated[int, Field(ge=1)] = setting(
        "Layer",
        "The layer whose activation function and net inputs are plotted.",
        Effect.LIVE,
        default=1,
    )
    compare_activation: Annotated[str, ANY_CASE, AfterValidator(_comparable)] = setting(
        "Compare with",
        "Plots another activation function, or all of them, on the same axes. The network stays as it is.",
        Effect.LIVE,
        default="none",
    )
