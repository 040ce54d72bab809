"""A simulated road, a camera and a car."""
