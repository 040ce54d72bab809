"""Measurements of speed and accuracy. The manual's reference gives their results."""
