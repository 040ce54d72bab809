"""Models the face as relief and paint on the head. It is symmetric, so `x` is never negative."""

from dataclasses import dataclass

import numpy as np

from mlpsim.data.generators.drawn_faces.people import Person
from mlpsim.data.generators.drawn_faces.surfaces import Floats, bump, curve, oval, paint, ramp

EYE_X = 0.3
MOUTH_Y = -0.55


@dataclass(frozen=True)
class FacialExpression:
    smile: float  # how far the corners of the mouth rise
    mouth_width: float
    teeth: float  # the gap between the lips
    brow_height: float
    brow_slope: float  # positive lowers the inner ends
    eye_height: float


EXPRESSIONS = {
    "angry": FacialExpression(-0.005, 0.21, 0.0, 0.175, 0.22, 0.052),
    "happy": FacialExpression(0.085, 0.28, 0.065, 0.21, 0.0, 0.052),
    "neutral": FacialExpression(0.035, 0.24, 0.0, 0.21, 0.0, 0.062),
    "sad": FacialExpression(-0.035, 0.23, 0.0, 0.21, -0.22, 0.058),
}


def relief(person: Person, x: Floats, y: Floats) -> Floats:
    """Return how far the features stand out from the bare head."""
    nose_ridge = curve(y, (-0.4, -0.33, -0.27, -0.2, 0.05, 0.2), (0, 0.15, 0.21, 0.18, 0.025, 0))
    nose_width = curve(y, (-0.32, -0.1, 0.1), (0.13, 0.095, 0.08))
    nose = person.nose * nose_ridge * bump(x, nose_width)
    sockets = bump(x - EYE_X, 0.2) * bump(y - 0.03, 0.13)
    cheeks = bump(x - 0.38, 0.2) * bump(y + 0.26, 0.2)
    lips = bump(x, 0.24) * bump(y - MOUTH_Y, 0.1)
    chin = bump(x, 0.24) * bump(y + 0.86, 0.11)
    return nose - 0.045 * sockets + 0.04 * cheeks + 0.04 * lips + 0.045 * chin


def beard_cover(person: Person, x: Floats, y: Floats) -> Floats:
    if person.beard == "none":
        return np.zeros_like(x)
    moustache = oval(x, y + 0.44 + 0.9 * x * x, 0.28, 0.055, 0.6)
    if person.beard == "moustache":
        return moustache
    if person.beard == "goatee":
        return np.maximum(moustache, oval(x, y + 0.88, 0.27, 0.2, 0.6))
    cheek_line = curve(x, (0, 0.25, 0.55, 0.75), (-0.42, -0.44, -0.36, -0.05))
    return ramp(cheek_line - y, 0.14) * (1 - oval(x, y - MOUTH_Y + 0.02, 0.25, 0.1, 0.6))


def face_tones(person: Person, bare: Floats, x: Floats, y: Floats) -> Floats:
    """Return the tones of the face, [expression, point], painted over `bare` skin and beard."""
    socket_shadow = 0.2 * bump(x - EYE_X + 0.03, 0.19) * bump(y - 0.05, 0.11)
    nostrils = 0.45 * bump(x - 0.07, 0.06) * bump(y + 0.36, 0.035)
    shaded = bare * (1 - socket_shadow - nostrils)
    return np.stack(
        [
            _paint_mouth(_paint_eyes(shaded, person, expression, x, y), person, expression, x, y)
            for expression in EXPRESSIONS.values()
        ]
    )


def _paint_eyes(tones: Floats, person: Person, expression: FacialExpression, x: Floats, y: Floats) -> Floats:
    outward = x - EYE_X
    arched = y + 2 * outward * outward
    opening = oval(outward, arched - 0.02, 0.135, expression.eye_height)
    eyeball = paint(np.full_like(x, 0.4 + 0.5 * person.skin_tone), 0.1, oval(outward, y - 0.025, 0.075, 0.08))
    lashes = oval(outward, arched - 0.02 - expression.eye_height, 0.15, 0.024, 0.9)
    brow_line = expression.brow_height + expression.brow_slope * outward - 1.3 * outward * outward
    brows = oval(outward - 0.01, y - brow_line, 0.19, 0.036 * person.build**2, 0.8)
    tones = paint(paint(tones, eyeball, opening), 0.12, 0.85 * lashes)
    return paint(tones, 0.6 * person.hair_tone, 0.8 * brows)


def _paint_mouth(tones: Floats, person: Person, expression: FacialExpression, x: Floats, y: Floats) -> Floats:
    width, gap = expression.mouth_width, expression.teeth
    above_lip_line = y - MOUTH_Y - expression.smile * (np.square(x / width) - 0.3)
    tones = paint(tones, 0.66 * person.skin_tone, oval(x, above_lip_line + 0.012, width, 0.058 + 0.7 * gap))
    tones = paint(tones, 0.16, 0.8 * oval(x, above_lip_line, width + 0.02, 0.02 + 0.7 * gap, 0.7))
    if not gap:
        return tones
    dimples = bump(x - 0.3 + 0.45 * (y + 0.42), 0.04) * bump(y + 0.42, 0.12)
    return paint(tones, 0.95, oval(x, above_lip_line - 0.008, 0.8 * width, 0.6 * gap)) * (1 - 0.18 * dimples)
