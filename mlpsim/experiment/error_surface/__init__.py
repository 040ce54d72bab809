"""The training error over a plane in the space of weights."""
