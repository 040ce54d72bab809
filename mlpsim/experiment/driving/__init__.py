"""Lets a network steer the simulated car, and learn from a driver."""
