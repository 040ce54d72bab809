"""Takes examples from a Python program: arrays, lists and data frames."""
