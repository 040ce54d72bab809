"""The views of the error surface."""
