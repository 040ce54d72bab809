"""The methods of this package, by name."""

from mlpsim.learning.annealing.method import Annealing
from mlpsim.learning.method import Method

METHODS: dict[str, Method] = {"anneal": Annealing()}
