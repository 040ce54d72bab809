"""Turns image files and arrays of pictures into inputs."""
