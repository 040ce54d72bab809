"""The plots of the activation functions."""
