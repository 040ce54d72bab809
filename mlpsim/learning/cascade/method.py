"""Cascade as a method."""

from mlpsim.learning.method import Method


class Cascade(Method):
    grows = True
