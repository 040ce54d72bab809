"""Adds, paints and filters the examples of a run, and counts its mistakes."""
