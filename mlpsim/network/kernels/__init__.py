"""This package holds the training loops that numba compiles."""
