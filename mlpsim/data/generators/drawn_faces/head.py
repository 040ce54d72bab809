"""The head: a skull with a face and a scalp on it, and the ears and sunglasses that turn with it."""

import math

import numpy as np

from mlpsim.data.generators.drawn_faces import face, hair
from mlpsim.data.generators.drawn_faces.people import Person
from mlpsim.data.generators.drawn_faces.surfaces import (
    Floats,
    Surface,
    bump,
    curve,
    grid_normals,
    join,
    oval,
    paint,
    ramp,
    sheet,
    steps,
    unit_sphere,
    vectors,
)

# Level slices through the skull from crown to chin: height, half width, front and back.
SKULL_SLICES = np.array(
    [
        (1.00, 0.00, -0.08, -0.08),
        (0.96, 0.26, 0.24, -0.40),
        (0.81, 0.51, 0.53, -0.69),
        (0.55, 0.68, 0.72, -0.88),
        (0.25, 0.74, 0.80, -0.93),
        (-0.02, 0.74, 0.78, -0.88),
        (-0.30, 0.72, 0.79, -0.74),
        (-0.56, 0.65, 0.79, -0.52),
        (-0.77, 0.53, 0.74, -0.28),
        (-0.93, 0.35, 0.71, -0.02),
        (-1.01, 0.17, 0.62, 0.20),
        (-1.02, 0.00, 0.42, 0.42),
    ],
    dtype=np.float32,
)


def sculpt_head(person: Person, spacing: float) -> Surface:
    """The head without its ears, with one row of tones for each expression."""
    around = steps(-math.pi, math.pi, 0.85 * spacing)
    # Columns crowd towards the front, where the steep sides of the nose need them.
    longitude = around - 0.45 * np.sin(around)
    points = _skull(person, longitude, spacing)
    x, y = np.abs(points[0]), points[1].copy()
    in_front = np.abs(longitude) < 1.1

    hair_depth = hair.depth_into_hair(person.hair, points, longitude)
    hair_height = person.hair.thickness + 0.05 * person.hair.curl * hair.curls(points)
    beard = face.beard_cover(person, x, y) * ramp(1.6 - np.abs(longitude), 0.3)
    hair_tones = hair.hair_tones(person, points, longitude)

    bare = paint(np.full_like(x, person.skin_tone), hair_tones, 0.8 * beard)
    tones = np.repeat(bare[None], len(face.EXPRESSIONS), axis=0)
    tones[..., in_front] = face.complexions(person, bare[:, in_front], x[:, in_front], y[:, in_front])
    fringe_shadow = 0.15 * bump(hair_depth, 0.1)
    tones = paint(tones * (1 - fringe_shadow), hair_tones, ramp(hair_depth, 0.08))

    swell = hair_height * (1 - bump(np.maximum(hair_depth + 0.06, 0), 0.12 + 0.8 * person.hair.thickness))
    points += grid_normals(points) * (swell + 0.025 * beard)
    points[2] += face.relief(person, x, y) * ramp(1.4 - np.abs(longitude), 0.4)
    return sheet(points, tones)


def _skull(person: Person, longitude: Floats, spacing: float) -> Floats:
    slices = SKULL_SLICES
    for _ in range(3):  # Chaikin's corner cutting turns the few slices into a smooth outline.
        cuts = np.stack([0.75 * slices[:-1] + 0.25 * slices[1:], 0.25 * slices[:-1] + 0.75 * slices[1:]], 1)
        slices = np.vstack([slices[:1], cuts.reshape(-1, 4), slices[-1:]])
    rows = steps(0, 1, spacing / 4.8)[:, None]
    knots = np.linspace(0, 1, len(slices)).tolist()
    y, half_width, front, back = (curve(rows, knots, column) for column in slices.T)
    jaw = 1 + 0.6 * (person.build - 1) * ramp(-0.5 - y, 0.8)
    x = person.head_width * jaw * half_width * np.sin(longitude)
    z = (front + back) / 2 + (front - back) / 2 * np.cos(longitude)
    return vectors(x, y, z)


def sculpt_ears_and_bun(person: Person, spacing: float) -> Surface:
    parts = [_ear(person, side, spacing) for side in (-1, 1)]
    if person.hair.bun:
        parts.append(hair.bun(person, spacing))
    return join(parts)


def _ear(person: Person, side: int, spacing: float) -> Surface:
    across, up, forward = unit_sphere(spacing / 0.2)
    # The rim at the back stands further from the head than the front does.
    x = side * (0.74 * person.head_width + 0.02 - 0.055 * forward + 0.02 * up) + 0.04 * across
    points = vectors(x, 0.19 * up - 0.1, 0.11 * forward - 0.03 * up - 0.1)
    hollow = oval(forward - 0.2, up + 0.1, 0.55, 0.55, 1.0)
    return sheet(points, person.skin_tone * (0.92 - 0.35 * hollow))


def sculpt_sunglasses(person: Person, spacing: float) -> Surface:
    half_width = 0.66 * person.head_width
    x = steps(-half_width, half_width, 0.8 * spacing)
    outward = np.abs(x) / half_width
    top = curve(outward, (0, 0.15, 0.4, 0.9, 1), (0.11, 0.14, 0.17, 0.17, 0.13))
    bottom = curve(outward, (0.08, 0.2, 0.35, 0.6, 0.85, 1), (0.05, -0.1, -0.17, -0.19, -0.13, 0.04))
    y = top + (bottom - top) * steps(0, 1, spacing / 0.36)[:, None]
    glint = bump((x % 0.66) - 0.26 - 0.6 * y, 0.06) * bump(y - 0.06, 0.09)
    parts = [sheet(vectors(x, y, 0.9 - 0.24 * outward**2.5), 0.05 + 0.2 * glint)]

    backward = steps(0, 1, spacing / 0.8)
    arm_x = half_width + 0.12 * np.sin(math.pi / 2 * np.minimum(1.6 * backward, 1))
    arm_y = steps(0.125, 0.075, spacing)[:, None] - 0.03 * backward
    for side in (-1, 1):
        arm = vectors(side * arm_x, arm_y, 0.66 - 0.76 * backward)
        parts.append(sheet(arm, np.full_like(arm_y, 0.06)))
    return join(parts)
