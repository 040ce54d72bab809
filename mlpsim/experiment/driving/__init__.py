"""A network at the wheel, and learning from a driver."""
