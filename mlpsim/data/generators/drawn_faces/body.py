"""Models the neck, the shoulders and what is worn on them."""

import math

import numpy as np

from mlpsim.data.generators.drawn_faces.people import Person
from mlpsim.data.generators.drawn_faces.surfaces import (
    Floats,
    Surface,
    bump,
    grid_surface,
    join,
    paint,
    ramp,
    steps,
    vectors,
)

LOWEST_VISIBLE = -2.3
SHIRT_TONE = 0.7


def body_surface(person: Person, spacing: float) -> Surface:
    """Return the front of the body. It never turns far enough to show its back."""
    return join([_neck(person, spacing), _shoulders(person, spacing)])


def _neck(person: Person, spacing: float) -> Surface:
    longitude = steps(-2, 2, spacing / 0.5)
    y = steps(-0.3, -1.42, spacing)[:, None]
    radius = 0.44 * person.build + 0.08 * bump(y + 1.42, 0.3)
    return _clothed(person, vectors(radius * np.sin(longitude), y, radius * np.cos(longitude) - 0.17))


def _shoulders(person: Person, spacing: float) -> Surface:
    half_width = 1.62 * person.build
    across = np.sin(steps(-1.5, 1.5, 1.15 * spacing / half_width))
    top = -0.98 - 0.55 * np.abs(across) - 0.6 * (1 - np.sqrt(1 - across**6))
    # Each column rolls over the top of the shoulder and then drops down the chest.
    drop = steps(0, 1, spacing / 1.5)[:, None] ** 1.3
    y = top + (LOWEST_VISIBLE - top) * drop
    z = 0.8 * np.sqrt(1 - across**2) * np.sqrt(1 - (1 - drop) ** 2) - 0.25
    return _clothed(person, vectors(half_width * across, y, z))


def _clothed(person: Person, points: Floats) -> Surface:
    x, y, _ = points
    outward = np.abs(x)
    above_collar = y - _neckline(person, outward)
    seam = 0.25 * bump(above_collar + 0.06, 0.05)
    folds = 0.05 * np.sin(7 * outward + 3 * y + 2 * np.sin(3 * x))
    cloth = _cloth(person, outward, y) * (1 - seam + folds)
    tones = paint(cloth, 0.88 * person.skin_tone, ramp(above_collar, 0.05) * ramp(0.62 - outward, 0.05))
    chin_shadow = 0.36 * bump(x, 0.7) * bump(y + 0.9, 0.35)
    return grid_surface(points, tones * (1 - chin_shadow))


def _neckline(person: Person, outward: Floats) -> Floats:
    if person.top == "polo-neck":
        return 0.5 * outward * outward - 1.04
    if person.top in ("v-neck", "checks"):
        return 1.2 * outward - 1.68
    return 1.4 * outward * outward - 1.41


def _cloth(person: Person, outward: Floats, y: Floats) -> Floats:
    plain: Floats = np.full_like(y, person.top_tone)
    stripes: Floats = ramp(np.sin(2 * math.pi / 0.34 * (y + 0.08 * outward * outward)), 0.8) - 0.5
    if person.top == "stripes":
        return plain * (1 + 0.7 * stripes)
    if person.top == "checks":
        return plain * (0.75 + 0.5 * (stripes + ramp(np.cos(2 * math.pi / 0.36 * outward), 0.8)))
    if person.top == "jacket":
        inside_lapels = 0.55 + 0.36 * (y + 1.1) - outward
        lapel_edge = bump(inside_lapels + 0.25, 0.03)
        return paint(plain * (1 - 0.4 * lapel_edge), SHIRT_TONE, ramp(inside_lapels, 0.05))
    return plain
