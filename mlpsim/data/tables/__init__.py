"""Turns the columns of a table into inputs and targets."""
