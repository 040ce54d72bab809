"""The methods of this package, by name."""

from mlpsim.learning.method import Method
from mlpsim.learning.neurons.learners import Adaline, Hebb, Perceptron
from mlpsim.learning.neurons.mcculloch_pitts import McCullochPitts

METHODS: dict[str, Method] = {
    "perceptron": Perceptron(),
    "adaline": Adaline(),
    "hebb": Hebb(),
    "mcculloch-pitts": McCullochPitts(),
}
