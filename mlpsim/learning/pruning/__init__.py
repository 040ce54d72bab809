"""This package finds the weights that a trained network can spare."""
