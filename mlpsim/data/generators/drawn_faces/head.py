"""Models a skull with a face and hair on it, and the ears and sunglasses that turn with it."""

import math

import numpy as np

from mlpsim.data.generators.drawn_faces import face
from mlpsim.data.generators.drawn_faces.people import HairStyle, Person
from mlpsim.data.generators.drawn_faces.surfaces import (
    Floats,
    Surface,
    bump,
    curve,
    grid_normals,
    grid_surface,
    join,
    oval,
    paint,
    ramp,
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


def head_surface(person: Person, spacing: float) -> Surface:
    """Return the head without its ears, with one row of tones for each expression."""
    around = steps(-math.pi, math.pi, 0.85 * spacing)
    # Columns crowd towards the front, where the steep sides of the nose need them.
    longitude = around - 0.45 * np.sin(around)
    points = _skull(person, longitude, spacing)
    x, y = np.abs(points[0]), points[1].copy()
    in_front = np.abs(longitude) < 1.1

    hair_depth = _depth_into_hair(person.hair, points, longitude)
    hair_height = person.hair.thickness + 0.05 * person.hair.curl * _curl_pattern(points)
    beard = face.beard_cover(person, x, y) * ramp(1.6 - np.abs(longitude), 0.3)
    hair_tones = _hair_tones(person, points, longitude)

    bare = paint(np.full_like(x, person.skin_tone), hair_tones, 0.8 * beard)
    tones = np.repeat(bare[None], len(face.EXPRESSIONS), axis=0)
    tones[..., in_front] = face.face_tones(person, bare[:, in_front], x[:, in_front], y[:, in_front])
    fringe_shadow = 0.15 * bump(hair_depth, 0.1)
    tones = paint(tones * (1 - fringe_shadow), hair_tones, ramp(hair_depth, 0.08))

    swell = hair_height * (1 - bump(np.maximum(hair_depth + 0.06, 0), 0.12 + 0.8 * person.hair.thickness))
    points += grid_normals(points) * (swell + 0.025 * beard)
    points[2] += face.relief(person, x, y) * ramp(1.4 - np.abs(longitude), 0.4)
    return grid_surface(points, tones)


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


def ears_and_bun(person: Person, spacing: float) -> Surface:
    parts = [_ear(person, side, spacing) for side in (-1, 1)]
    if person.hair.bun:
        parts.append(_bun(person, spacing))
    return join(parts)


def _ear(person: Person, side: int, spacing: float) -> Surface:
    across, up, forward = unit_sphere(spacing / 0.2)
    # The rim at the back stands further from the head than the front does.
    x = side * (0.74 * person.head_width + 0.02 - 0.055 * forward + 0.02 * up) + 0.04 * across
    points = vectors(x, 0.19 * up - 0.1, 0.11 * forward - 0.03 * up - 0.1)
    hollow = oval(forward - 0.2, up + 0.1, 0.55, 0.55, 1.0)
    return grid_surface(points, person.skin_tone * (0.92 - 0.35 * hollow))


def sunglasses(person: Person, spacing: float) -> Surface:
    half_width = 0.66 * person.head_width
    x = steps(-half_width, half_width, 0.8 * spacing)
    outward = np.abs(x) / half_width
    top = curve(outward, (0, 0.15, 0.4, 0.9, 1), (0.11, 0.14, 0.17, 0.17, 0.13))
    bottom = curve(outward, (0.08, 0.2, 0.35, 0.6, 0.85, 1), (0.05, -0.1, -0.17, -0.19, -0.13, 0.04))
    y = top + (bottom - top) * steps(0, 1, spacing / 0.36)[:, None]
    glint = bump((x % 0.66) - 0.26 - 0.6 * y, 0.06) * bump(y - 0.06, 0.09)
    parts = [grid_surface(vectors(x, y, 0.9 - 0.24 * outward**2.5), 0.05 + 0.2 * glint)]

    backward = steps(0, 1, spacing / 0.8)
    arm_x = half_width + 0.12 * np.sin(math.pi / 2 * np.minimum(1.6 * backward, 1))
    arm_y = steps(0.125, 0.075, spacing)[:, None] - 0.03 * backward
    for side in (-1, 1):
        arm = vectors(side * arm_x, arm_y, 0.66 - 0.76 * backward)
        parts.append(grid_surface(arm, np.full_like(arm_y, 0.06)))
    return join(parts)


def _depth_into_hair(style: HairStyle, points: Floats, longitude: Floats) -> Floats:
    """Return how far each point of the head lies inside the hairline, which is negative on bare skin."""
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


def _curl_pattern(points: Floats) -> Floats:
    """Return a lumpy pattern between -1 and 1."""
    x, y, z = points
    lumps: Floats = np.sin(15 * x + 2 * np.sin(9 * y)) * np.sin(14 * y + 2 * np.sin(8 * z) + 5 * x)
    lumps *= np.cos(11 * z + 3 * x)
    return lumps


def _hair_tones(person: Person, points: Floats, longitude: Floats) -> Floats:
    flow = longitude + (0.8 * person.hair.sweep) * points[1]
    strands = np.sin(23 * flow + 2 * np.sin(7 * flow)) + 0.6 * np.sin(51 * flow + 3 * points[1])
    # The constant part is the sheen that keeps black hair from looking flat.
    tones: Floats = person.hair_tone + (0.02 + 0.07 * person.hair_tone) * (1 - person.hair.curl) * strands
    return tones


def _bun(person: Person, spacing: float) -> Surface:
    radius = 0.32
    ball = unit_sphere(spacing / radius)
    centre = np.array([0, 0.85, -0.65], dtype=np.float32)[:, None, None]
    return grid_surface(centre + radius * ball, _hair_tones(person, ball, ball[0]))


def hanging_hair(person: Person, spacing: float) -> Surface:
    """Return long hair, as a surface that starts inside the hair on the scalp and is open at the face."""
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
    return grid_surface(points, _hair_tones(person, points, longitude))
