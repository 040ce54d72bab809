"""This package trains a network by simulated annealing."""
