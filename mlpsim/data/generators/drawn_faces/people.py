"""Describes what each of the 20 people looks like, whatever the seed.

Lengths are in half head heights. Tones run from 0 (black) to 1 (white).
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class HairStyle:
    thickness: float
    hairline: float = 0.58  # height on the forehead; the eyes are at 0 and the crown at 1
    sweep: float = 0.0  # how steeply the fringe slopes to one side
    curl: float = 0.0
    length: float = 0.0  # how far below the eyes it hangs
    bun: bool = False
    bald_on_top: bool = False


BALDING = HairStyle(0.04, bald_on_top=True)
CROPPED = HairStyle(0.035, hairline=0.62)
SHORT = HairStyle(0.11, sweep=0.1)
PARTED = HairStyle(0.15, hairline=0.54, sweep=-0.25)
MOP = HairStyle(0.17, hairline=0.4, sweep=0.15, curl=0.35)
CURLS = HairStyle(0.27, curl=1.0)
BUN = HairStyle(0.08, hairline=0.6, bun=True)
BOB = HairStyle(0.13, hairline=0.36, length=0.8)
LONG = HairStyle(0.11, hairline=0.56, sweep=0.3, length=1.3)
WAVES = HairStyle(0.16, hairline=0.55, sweep=-0.3, curl=0.5, length=1.1)

Beard = Literal["none", "moustache", "goatee", "full"]
Top = Literal["plain", "stripes", "checks", "jacket", "v-neck", "polo-neck"]


@dataclass(frozen=True)
class Person:
    name: str
    skin_tone: float
    hair_tone: float
    hair: HairStyle
    top_tone: float
    top: Top
    head_width: float  # this and the next two are 1 for an average person
    nose: float
    build: float
    beard: Beard = "none"


PEOPLE = (
    Person("ada", 0.84, 0.13, BOB, 0.42, "v-neck", 0.98, 0.85, 0.90),
    Person("bruno", 0.74, 0.14, SHORT, 0.36, "checks", 1.06, 1.10, 1.10, "full"),
    Person("cleo", 0.62, 0.10, CURLS, 0.52, "plain", 0.98, 0.85, 0.92),
    Person("dev", 0.68, 0.09, PARTED, 0.20, "jacket", 1.00, 1.05, 1.02),
    Person("elsa", 0.88, 0.52, LONG, 0.15, "polo-neck", 0.96, 0.85, 0.88),
    Person("finn", 0.86, 0.36, MOP, 0.34, "stripes", 0.98, 0.95, 0.98),
    Person("gus", 0.80, 0.42, BALDING, 0.24, "v-neck", 1.08, 1.15, 1.10, "moustache"),
    Person("hana", 0.82, 0.09, BUN, 0.30, "plain", 1.02, 0.75, 0.88),
    Person("ivo", 0.82, 0.24, CROPPED, 0.14, "plain", 0.98, 1.15, 1.04, "goatee"),
    Person("jun", 0.78, 0.08, MOP, 0.48, "plain", 1.04, 0.80, 0.98),
    Person("kofi", 0.58, 0.09, CROPPED, 0.46, "v-neck", 1.02, 0.95, 1.08),
    Person("lena", 0.84, 0.26, WAVES, 0.36, "stripes", 0.97, 0.90, 0.90),
    Person("milo", 0.80, 0.22, CURLS, 0.22, "polo-neck", 0.97, 1.10, 0.98),
    Person("nia", 0.60, 0.10, BUN, 0.40, "stripes", 0.97, 0.85, 0.92),
    Person("otto", 0.82, 0.48, SHORT, 0.16, "jacket", 1.05, 1.15, 1.06, "full"),
    Person("pia", 0.70, 0.10, LONG, 0.34, "v-neck", 0.97, 0.95, 0.90),
    Person("quin", 0.86, 0.44, PARTED, 0.30, "checks", 1.00, 1.00, 1.00),
    Person("rosa", 0.78, 0.46, BOB, 0.22, "jacket", 1.03, 0.95, 0.95),
    Person("sami", 0.70, 0.12, BALDING, 0.36, "plain", 1.02, 1.10, 1.04, "full"),
    Person("theo", 0.82, 0.17, SHORT, 0.28, "plain", 0.97, 1.00, 1.00),
)
