"""Measurements of speed and accuracy. docs/performance.md describes them."""
