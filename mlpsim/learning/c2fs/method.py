"""C2fs as a method."""

from mlpsim.learning.method import Method


class C2fs(Method):
    grows = True
