"""The views of hidden space and of one answer explained, and their options."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.settings import ANY_CASE, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "space": ("inside", "the examples, placed by a hidden layer's activations"),
    "unit-shares": ("inside", "each unit's share of the fitted curve, for one input"),
    "activations": ("inside", "a histogram of each layer's activations"),
    "gradients": ("inside", "a histogram of the sizes of each layer's gradients"),
    "picture": ("inside", "the selected picture, to paint on, shift or mirror"),
    "products": ("inside", "input × weight for each hidden unit, for the selected example"),
    "unit-votes": ("inside", "each unit's vote for each output, for the selected example"),
    "outputs": ("inside", "the selected example's outputs, beside those of the unaltered picture"),
}


class HiddenSpaceOptions(Settings):
    space_layer: Annotated[int, Field(ge=0)] = setting(
        "Layer",
        "The hidden layer whose activations place the examples. 0 is the last.",
        Effect.LIVE,
        default=0,
    )
    ink: Annotated[Literal["dark", "light", "erase"], ANY_CASE] = setting(
        "Brush",
        "Paints the picture dark or light, or erases the paint. Keys in the picture: D, L and E.",
        Effect.LIVE,
        default="dark",
        choices={"dark": "dark", "light": "light", "erase": "erase"},
    )
    ink_width: Annotated[Literal["fine", "medium", "broad"], ANY_CASE] = setting(
        "Brush width",
        "One pixel, or about a tenth or a fifth of the picture's width.",
        Effect.LIVE,
        default="medium",
        choices={"fine": "fine", "medium": "medium", "broad": "broad"},
    )
