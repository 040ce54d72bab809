"""The views of a growing cascade."""
