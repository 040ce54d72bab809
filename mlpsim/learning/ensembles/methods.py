"""The methods of this package, by name."""

from mlpsim.learning.method import Method

METHODS: dict[str, Method] = {}
