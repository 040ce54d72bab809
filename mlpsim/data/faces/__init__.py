"""Finds the face in a photo, and keeps track of how each photo was cropped."""
