"""The methods of this package, by name."""

from mlpsim.learning.ensembles.committees import Boosting, Committee
from mlpsim.learning.ensembles.restarts import Restarts
from mlpsim.learning.method import Method

METHODS: dict[str, Method] = {"restarts": Restarts(), "committee": Committee(), "boosting": Boosting()}
