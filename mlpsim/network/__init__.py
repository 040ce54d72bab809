"""This package defines a network, and the mathematics that trains it."""
