"""Cascade correlation (Fahlman and Lebiere, 1990)."""
