"""The mathematics of the parent package, compiled by numba for speed and tested against it."""
