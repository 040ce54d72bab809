"""Brings data, or a network from a file, into the open project."""
