"""The views of hidden space and of one answer explained, and their options."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.settings import ANY_CASE, AS_PARTS, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "space": ("inside", "the examples, placed by a hidden layer's activations"),
    "unit-shares": ("inside", "each unit's share of the fitted curve, for one input"),
    "activations": ("inside", "a histogram of each layer's activations"),
    "gradients": ("inside", "a histogram of the sizes of each layer's gradients"),
    "picture": ("inside", "the selected picture, to paint on, shift or mirror"),
    "products": ("inside", "input × weight for each hidden unit, for the selected example"),
    "unit-votes": ("inside", "each unit's vote for each output, for the selected example"),
    "outputs": ("inside", "the selected example's outputs, beside those of the unaltered picture"),
    "adversarial": ("inside", "the selected picture, the sign of the gradient at its pixels, and their sum"),
    "code-sliders": ("inside", "a slider for each unit of an autoencoder's code"),
    "decoded": ("inside", "the picture that an autoencoder makes of the code"),
}


class HiddenSpaceOptions(Settings):
    space_layer: Annotated[int, Field(ge=0)] = setting(
        "Layer",
        "The hidden layer whose activations place the examples. 0 is the last, or an autoencoder's code.",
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
    eraser: bool = setting(
        "Eraser", "Rubs out parts of the drawing. Key in the drawing: E.", Effect.LIVE, default=False
    )
    adversarial: bool = setting(
        "Adversarial",
        "Shows a slider that moves every pixel a little, in the direction that weakens the network's answer.",
        Effect.LIVE,
        default=False,
    )
    code: Annotated[tuple[float, ...], AS_PARTS] | None = setting(
        "Code",
        "The values that were put into an autoencoder's code layer by hand.",
        Effect.LIVE,
        default=None,
        unset="the picture's own",
    )
    code_origin: Annotated[tuple[int, int], AS_PARTS] = setting(
        "Origin of the code",
        "The example and the layer for which Code was set. Any other has its own code.",
        Effect.LIVE,
        default=(0, 0),
    )
