"""Declares the settings that shape a network, and builds the network that they describe."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from mlpsim.errors import InputError
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.network import Network
from mlpsim.network.registering import is_registered
from mlpsim.settings import ANY_CASE, AS_DECIMAL, AS_PARTS, Effect, LiveChoices, Settings, one_of, setting

MOST_LAYERS = 20
MOST_UNITS = 2000  # in one layer
MOST_WEIGHTS = 5_000_000

_OUTPUT_LABELS = LiveChoices(lambda: {name: activation.label for name, activation in ACTIVATIONS.items()})
_HIDDEN_LABELS = LiveChoices(
    lambda: {name: text for name, text in _OUTPUT_LABELS.items() if name != "softmax"}
)
_HiddenActivation = Annotated[str, ANY_CASE, one_of(_HIDDEN_LABELS, "mlpsim.register_activation")]
_OutputActivation = Annotated[str, ANY_CASE, one_of(_OUTPUT_LABELS, "mlpsim.register_activation")]


def _without_empty_layers(sizes: tuple[int, ...]) -> tuple[int, ...]:
    if 0 in sizes and len(sizes) > 1:
        raise ValueError("a layer needs at least one unit; a lone 0 means no hidden layer")
    return () if sizes == (0,) else sizes


def _rising(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] >= pair[1]:
        raise ValueError("the value for no must come first and be the lower one")
    return pair


class NetworkSettings(Settings):
    hidden: Annotated[
        tuple[Annotated[int, Field(ge=0, le=MOST_UNITS)], ...],
        Field(max_length=MOST_LAYERS),
        AS_PARTS,
        AfterValidator(_without_empty_layers),
    ] = setting(
        "Hidden units",
        "Units in each hidden layer, such as 3 or 10,5. With 0 the inputs feed the outputs directly.",
        Effect.NEW_RUN,
        default=(20,),
    )
    activation: Annotated[tuple[_HiddenActivation, ...], Field(min_length=1), AS_PARTS] = setting(
        "Activation",
        "The function that turns a hidden unit's net input into its output. Give one for each layer. The "
        "last one is also used for any further layers.",
        Effect.NEW_RUN,
        default=("sigmoid",),
        choices=_HIDDEN_LABELS,
        needs=("hidden units",),
    )
    output_activation: _OutputActivation = setting(
        "Output units",
        "The activation function of the output units. Use sigmoid, tanh or softmax for classes, and linear "
        "for numbers. Softmax is trained with the cross-entropy error.",
        Effect.NEW_RUN,
        default="sigmoid",
        choices=_OUTPUT_LABELS,
        choice_needs={"softmax": "classes"},
    )
    error: Annotated[Literal["squared", "cross-entropy"], ANY_CASE] = setting(
        "Error",
        "The error that training lowers. With cross-entropy, a wrong output still learns when it is on a "
        "flat end of the sigmoid.",
        Effect.LIVE,
        default="squared",
        choices={"squared": "squared", "cross-entropy": "cross-entropy"},
        needs=("classes", "sigmoid outputs"),
    )
    targets: Annotated[tuple[float, float], AS_PARTS, AfterValidator(_rising)] | None = setting(
        "Targets",
        "The values that an output should have for no and for yes. The usual ones are 0.1, 0.9 for a "
        "sigmoid and -0.8, 0.8 for tanh, because a unit can reach those with finite weights.",
        Effect.NEW_RUN,
        default=None,
        needs=("classes", "no softmax"),
        unset="usual",
    )
    output_per_class: bool = setting(
        "Two outputs",
        "Gives each of two classes its own output. Otherwise there is one output, and the answer is the "
        "class whose target is nearer to it.",
        Effect.NEW_RUN,
        default=False,
        needs=("two classes", "no softmax"),
    )
    first_weights: Annotated[Literal["fan-in", "uniform", "zero-first", "glorot", "he"], ANY_CASE] = setting(
        "First weights",
        "The weights from which training starts. They are random within a range that you set, or within "
        "±1/√fan-in, where fan-in is a unit's number of inputs. Starting the first layer at zero makes its "
        "weights easier to read as pictures. ReLU and Gaussian units have no slope at zero, so they start "
        "within ±1/√fan-in instead. Glorot's range suits deep tanh networks, and He's range suits deep ReLU "
        "networks.",
        Effect.NEW_RUN,
        default="fan-in",
        choices={
            "fan-in": "±1/√fan-in",
            "uniform": "± range",
            "zero-first": "zero, then ± range",
            "glorot": "Glorot",
            "he": "He",
        },
    )
    weight_range: Annotated[
        tuple[Annotated[float, AS_DECIMAL, Field(ge=0, le=1000)], ...], Field(min_length=1), AS_PARTS
    ] = setting(
        "Range",
        "The first weights are random numbers between minus and plus this value. 0.1 to 1 is usual. Give "
        "one value for each layer. The last one is also used for any further layers.",
        Effect.NEW_RUN,
        default=(1.0,),
        needs=("ranged weights",),
    )

    @property
    def activations(self) -> list[str]:
        """Return the activation of each layer, the outputs' last."""
        hidden = [self.activation[min(i, len(self.activation) - 1)] for i in range(len(self.hidden))]
        return [*hidden, self.output_activation]

    @property
    def cross_entropy(self) -> bool:
        chosen = self.error == "cross-entropy" and self.output_activation == "sigmoid"
        return chosen or self.output_activation == "softmax"

    @property
    def target_values(self) -> tuple[float, float]:
        usual = ACTIVATIONS[self.output_activation].targets
        return usual if self.output_activation == "softmax" else self.targets or usual


def first_network(settings: NetworkSettings, inputs: int, outputs: int, seed: int) -> Network:
    sizes = [inputs, *settings.hidden, outputs]
    shapes = [(sizes[i + 1], sizes[i] + 1) for i in range(len(sizes) - 1)]
    count = sum(rows * columns for rows, columns in shapes)
    if count > MOST_WEIGHTS:
        raise InputError(
            f"That network would have {count:,} weights, and the limit is {MOST_WEIGHTS:,}. "
            "Use fewer units or smaller images."
        )
    weights: list[Floats] = []
    for index, shape in enumerate(shapes):
        reach = _first_range(settings, index, shape[1] - 1, shape[0])
        weights.append(np.random.default_rng([seed, index]).uniform(-reach, reach, shape).astype(np.float32))
        if settings.first_weights in ("glorot", "he"):
            weights[-1][:, -1] = 0
    return Network.layered(weights, settings.activations)


def _first_range(settings: NetworkSettings, layer: int, fan_in: int, units: int) -> float:
    """Return how far from zero a layer's first weights may lie."""
    if settings.first_weights == "glorot":
        return math.sqrt(6 / (fan_in + units))
    if settings.first_weights == "he":
        return math.sqrt(6 / fan_in)
    zeroed = settings.first_weights == "zero-first" and layer == 0
    is_flat_at_zero = settings.activations[layer] in ("relu", "leaky-relu", "gaussian")
    is_flat_at_zero |= is_registered(settings.activations[layer])  # as far as is known
    if settings.first_weights == "fan-in" or (zeroed and is_flat_at_zero):
        return 1 / math.sqrt(fan_in)
    return 0 if zeroed else settings.weight_range[min(layer, len(settings.weight_range) - 1)]
