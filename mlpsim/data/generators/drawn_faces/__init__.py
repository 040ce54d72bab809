"""Synthetic portraits of 20 invented people, labelled by pose, eyes, person and expression.

Each person is sculpted once as a cloud of surface points, then turned, lit and photographed in front
of a room for every picture they appear in.
"""

from mlpsim.data.generators.drawn_faces.studio import DrawnFaces, draw_faces

__all__ = ["DrawnFaces", "draw_faces"]
