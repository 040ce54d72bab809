"""Hair: where it grows on the scalp, and the parts of it that stand or hang clear of the head."""

import math

import numpy as np

from mlpsim.data.generators.drawn_faces.people import HairStyle, Person
from mlpsim.data.generators.drawn_faces.surfaces import (
    Floats,
    Surface,
    curve,
    ramp,
    sheet,
    steps,
    unit_sphere,
    vectors,
)


def depth_into_hair(style: HairStyle, points: Floats, longitude: Floats) -> Floats:
    """How far each point of the head lies inside the hairline; negative on bare skin."""
    x, y, _ = points
    from_front = np.abs(longitude)
    # Round the head: forehead, temple, sideburn, above the ear, nape.
    knots = (0, 0.6, 0.95, 1.25, 1.42, 1.55, 1.85, 2.2, math.pi)
    heights = (style.hairline, style.hairline - 0.03, 0.36, 0.02, -0.1, 0.12, 0.05, -0.4, -0.58)
    hairline = curve(from_front, knots, heights) + style.sweep * x * ramp(0.9 - from_front, 0.5)
    depth: Floats = y - hairline
    if style.bald_on_top:
        depth = np.minimum(depth, curve(from_front, (0.8, 1.4, math.pi), (0.1, 0.42, 0.5)) - y)
    return depth


def curls(points: Floats) -> Floats:
    """A lumpy pattern between -1 and 1."""
    x, y, z = points
    lumps: Floats = np.sin(15 * x + 2 * np.sin(9 * y)) * np.sin(14 * y + 2 * np.sin(8 * z) + 5 * x)
    lumps *= np.cos(11 * z + 3 * x)
    return lumps


def hair_tones(person: Person, points: Floats, longitude: Floats) -> Floats:
    flow = longitude + (0.8 * person.hair.sweep) * points[1]
    strands = np.sin(23 * flow + 2 * np.sin(7 * flow)) + 0.6 * np.sin(51 * flow + 3 * points[1])
    # The constant part is the sheen that keeps black hair from looking flat.
    tones: Floats = person.hair_tone + (0.02 + 0.07 * person.hair_tone) * (1 - person.hair.curl) * strands
    return tones


def bun(person: Person, spacing: float) -> Surface:
    radius = 0.32
    ball = unit_sphere(spacing / radius)
    centre = np.array([0, 0.85, -0.65], dtype=np.float32)[:, None, None]
    return sheet(centre + radius * ball, hair_tones(person, ball, ball[0]))


def hanging_hair(person: Person, spacing: float) -> Surface:
    """A curtain that starts inside the hair on the scalp and is open at the face."""
    style = person.hair
    longitude = steps(1.25, 2 * math.pi - 1.25, 0.9 * spacing)
    fall = steps(0, 1, 0.85 * spacing / (0.65 + style.length))[:, None]
    y = 0.65 - fall * (0.65 + style.length * (1 + 0.03 * np.sin(13 * longitude)))
    fullness = (
        1
        - 0.3 * np.square(np.maximum(y, 0) / 0.65)
        - 0.14 * fall**6
        + 0.05 * style.curl * np.sin(9 * y + 3 * longitude)
    )
    x = (0.76 * person.head_width + style.thickness) * fullness * np.sin(longitude)
    z = (0.89 + style.thickness) * fullness * np.cos(longitude) - 0.07
    points = vectors(x, y, z)
    return sheet(points, hair_tones(person, points, longitude))
