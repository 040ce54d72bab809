"""Holds the one table of learning methods, from which the `method` setting takes its names and titles."""

from mlpsim.learning.annealing.method import Annealing
from mlpsim.learning.backprop import Backprop
from mlpsim.learning.c2fs.method import C2fs
from mlpsim.learning.cascade.method import Cascade
from mlpsim.learning.ensembles.committees import Boosting, Committee
from mlpsim.learning.ensembles.restarts import Restarts
from mlpsim.learning.method import Method
from mlpsim.learning.neurons.learners import Adaline, Hebb, Perceptron
from mlpsim.learning.neurons.mcculloch_pitts import McCullochPitts
from mlpsim.learning.neurons.rosenblatt import Rosenblatt

METHODS: dict[str, Method] = {
    "backprop": Backprop("Backpropagation"),
    "cascade": Cascade("Cascade correlation"),
    "c2fs": C2fs("C2FS"),
    "anneal": Annealing("Annealing"),
    "restarts": Restarts("Restarts"),
    "committee": Committee("Committee"),
    "boosting": Boosting("Boosting"),
    "rosenblatt": Rosenblatt("Rosenblatt"),
    "perceptron": Perceptron("Perceptron rule"),
    "adaline": Adaline("Adaline"),
    "hebb": Hebb("Hebb's rule"),
    "mcculloch-pitts": McCullochPitts("McCulloch-Pitts"),
}


def not_carried_over(old: str, new: str) -> frozenset[str]:
    """Return the settings that go back to their defaults when the method changes from `old` to `new`."""
    if old == new:
        return frozenset()
    return METHODS[old].own_meanings | METHODS[new].own_meanings
