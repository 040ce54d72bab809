"""These modules generate the built-in data, all of which is synthetic."""
