"""Draws a surface in three dimensions, without OpenGL."""
