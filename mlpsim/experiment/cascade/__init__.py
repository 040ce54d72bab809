"""Moves through the phases of a run of cascade correlation."""
