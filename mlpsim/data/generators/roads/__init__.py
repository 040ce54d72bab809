"""These modules simulate a road, a camera and a car."""
