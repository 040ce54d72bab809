"""One person's parts, posed together in front of the camera."""

import numpy as np

from mlpsim.data.generators.drawn_faces.body import sculpt_body
from mlpsim.data.generators.drawn_faces.camera import Film, Placement, PortraitCamera
from mlpsim.data.generators.drawn_faces.hair import hanging_hair
from mlpsim.data.generators.drawn_faces.head import sculpt_ears_and_bun, sculpt_head, sculpt_sunglasses
from mlpsim.data.generators.drawn_faces.people import Person
from mlpsim.data.generators.drawn_faces.shots import EYES, Shots
from mlpsim.data.generators.drawn_faces.surfaces import Floats

TOP_OF_NECK = np.array([0, -0.4, -0.17], dtype=np.float32)
HAIR_ROOTS = np.array([0, 0.3, -0.07], dtype=np.float32)


class Subject:
    def __init__(self, person: Person, camera: PortraitCamera) -> None:
        self._camera = camera
        self._head = sculpt_head(person, camera.spacing)
        self._ears_and_bun = sculpt_ears_and_bun(person, camera.spacing)
        self._sunglasses = sculpt_sunglasses(person, camera.spacing)
        self._hanging_hair = hanging_hair(person, camera.spacing) if person.hair.length else None
        self._body = sculpt_body(person, camera.spacing)

    def photograph(self, shots: Shots) -> Film:
        camera, light, level = self._camera, shots.light, np.zeros_like(shots.lift)
        # The shoulders follow the head a little.
        body = Placement(_rotation(0.2 * shots.turn, level, 0.3 * shots.tilt, shots.zoom), shots.shift)
        head = _hinged(body, TOP_OF_NECK, _rotation(shots.turn, shots.lift, shots.tilt, shots.zoom))

        film = camera.load_film(len(light))
        camera.expose(film, self._body, self._body.tones, body, light)
        camera.expose(film, self._head, self._head.tones[shots.expression], head, light)
        camera.expose(film, self._ears_and_bun, self._ears_and_bun.tones, head, light)
        if self._hanging_hair is not None:
            # Long hair keeps hanging down when the chin comes up.
            hair = _hinged(head, HAIR_ROOTS, _rotation(shots.turn, 0.45 * shots.lift, shots.tilt, shots.zoom))
            camera.expose(film, self._hanging_hair, self._hanging_hair.tones, hair, light)
        # Sunglasses that are not worn wait far above the view.
        unworn = (shots.eyes != EYES.index("sunglasses"))[:, None]
        glasses = Placement(head.rotation, head.offset + unworn * np.array([0, 10, 0], dtype=np.float32))
        camera.expose(film, self._sunglasses, self._sunglasses.tones, glasses, light)
        return film


def _hinged(parent: Placement, joint: Floats, rotation: Floats) -> Placement:
    """The placement with this `rotation` that stays attached to `parent` at `joint`."""
    return Placement(rotation, parent.offset + (parent.rotation - rotation) @ joint)


def _rotation(turn: Floats, lift: Floats, tilt: Floats, zoom: Floats) -> Floats:
    return zoom[:, None, None] * (_spin(tilt, 0, 1) @ _spin(turn, 2, 0) @ _spin(lift, 2, 1))


def _spin(angle: Floats, axis: int, towards: int) -> Floats:
    """[shot, 3, 3] rotations that swing one axis towards another."""
    matrices = np.tile(np.eye(3, dtype=np.float32), (len(angle), 1, 1))
    matrices[:, axis, axis] = matrices[:, towards, towards] = np.cos(angle)
    matrices[:, towards, axis] = np.sin(angle)
    matrices[:, axis, towards] = -np.sin(angle)
    return matrices
