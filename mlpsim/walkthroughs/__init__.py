"""Guided lessons: their file format, the player that judges the student's work, and the checker."""
