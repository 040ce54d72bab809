"""The learning methods, by the names that the `method` setting takes."""

from mlpsim.learning.annealing import methods as annealing
from mlpsim.learning.backprop import Backprop
from mlpsim.learning.c2fs.method import C2fs
from mlpsim.learning.cascade.method import Cascade
from mlpsim.learning.ensembles import methods as ensembles
from mlpsim.learning.method import Method
from mlpsim.learning.neurons import methods as neurons

METHODS: dict[str, Method] = {
    "backprop": Backprop(),
    "cascade": Cascade(),
    "c2fs": C2fs(),
    **annealing.METHODS,
    **ensembles.METHODS,
    **neurons.METHODS,
}


def not_carried_over(old: str, new: str) -> frozenset[str]:
    """Return the settings that go back to their defaults when the method changes from `old` to `new`."""
    if old == new:
        return frozenset()
    return METHODS[old].own_meanings | METHODS[new].own_meanings
