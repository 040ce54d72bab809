"""Poses the parts of one person together in front of the camera."""

import numpy as np

from mlpsim.data.generators.drawn_faces.body import body_surface
from mlpsim.data.generators.drawn_faces.camera import DepthBuffer, Placement, PortraitCamera
from mlpsim.data.generators.drawn_faces.head import ears_and_bun, hanging_hair, head_surface, sunglasses
from mlpsim.data.generators.drawn_faces.people import Person
from mlpsim.data.generators.drawn_faces.shots import EYES, Shots
from mlpsim.data.generators.drawn_faces.surfaces import Floats

TOP_OF_NECK = np.array([0, -0.4, -0.17], dtype=np.float32)
HAIR_ROOTS = np.array([0, 0.3, -0.07], dtype=np.float32)


class PersonModel:
    def __init__(self, person: Person, camera: PortraitCamera) -> None:
        self._camera = camera
        self._head = head_surface(person, camera.spacing)
        self._ears_and_bun = ears_and_bun(person, camera.spacing)
        self._sunglasses = sunglasses(person, camera.spacing)
        self._hanging_hair = hanging_hair(person, camera.spacing) if person.hair.length else None
        self._body = body_surface(person, camera.spacing)

    def render(self, shots: Shots) -> DepthBuffer:
        camera, light, level = self._camera, shots.light, np.zeros_like(shots.lift)
        # The shoulders follow the head a little.
        body = Placement(_rotation(0.2 * shots.turn, level, 0.3 * shots.tilt, shots.zoom), shots.shift)
        head = _attached(body, TOP_OF_NECK, _rotation(shots.turn, shots.lift, shots.tilt, shots.zoom))

        buffer = camera.blank_buffer(len(light))
        camera.project(buffer, self._body, self._body.tones, body, light)
        camera.project(buffer, self._head, self._head.tones[shots.expression], head, light)
        camera.project(buffer, self._ears_and_bun, self._ears_and_bun.tones, head, light)
        if self._hanging_hair is not None:
            # Long hair keeps hanging down when the chin comes up.
            rotation = _rotation(shots.turn, 0.45 * shots.lift, shots.tilt, shots.zoom)
            hair = _attached(head, HAIR_ROOTS, rotation)
            camera.project(buffer, self._hanging_hair, self._hanging_hair.tones, hair, light)
        # Sunglasses that are not worn are placed far above the view.
        unworn = (shots.eyes != EYES.index("sunglasses"))[:, None]
        glasses = Placement(head.rotation, head.offset + unworn * np.array([0, 10, 0], dtype=np.float32))
        camera.project(buffer, self._sunglasses, self._sunglasses.tones, glasses, light)
        return buffer


def _attached(parent: Placement, joint: Floats, rotation: Floats) -> Placement:
    """Return the placement with this `rotation` that stays attached to `parent` at `joint`."""
    return Placement(rotation, parent.offset + (parent.rotation - rotation) @ joint)


def _rotation(turn: Floats, lift: Floats, tilt: Floats, zoom: Floats) -> Floats:
    rotation = _plane_rotation(tilt, 0, 1) @ _plane_rotation(turn, 2, 0) @ _plane_rotation(lift, 2, 1)
    return zoom[:, None, None] * rotation


def _plane_rotation(angle: Floats, axis: int, towards: int) -> Floats:
    """Return [shot, 3, 3] rotations that turn one axis towards another."""
    matrices = np.tile(np.eye(3, dtype=np.float32), (len(angle), 1, 1))
    matrices[:, axis, axis] = matrices[:, towards, towards] = np.cos(angle)
    matrices[:, towards, axis] = np.sin(angle)
    matrices[:, axis, towards] = -np.sin(angle)
    return matrices
