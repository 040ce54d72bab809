"""Draws synthetic portraits of 20 invented people, labelled by pose, eyes, person and expression.

Each person is modeled once as a cloud of surface points. For each of their pictures it is turned, lit and
projected in front of a room.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset, Report, check_size
from mlpsim.data.generators.drawn_faces.camera import PortraitCamera
from mlpsim.data.generators.drawn_faces.face import EXPRESSIONS
from mlpsim.data.generators.drawn_faces.people import PEOPLE
from mlpsim.data.generators.drawn_faces.posing import PersonModel
from mlpsim.data.generators.drawn_faces.rooms import paint_rooms
from mlpsim.data.generators.drawn_faces.shots import EYES, POSES, Shots, plan_shots
from mlpsim.data.generators.drawn_faces.surfaces import Floats

# Small chunks bound the memory and stay in the processor's cache.
BUFFER_CELLS_PER_CHUNK = 36_000
# Rooms are larger than the view, so that each picture shows a slightly different part.
ROOM_SCALE = 1.15


def draw_faces(
    title: str, count: int, size: tuple[int, int], noise: float, seed: int, report: Report
) -> Dataset:
    """Draw `count` portraits of `size` (width, height), balanced on every label.

    `noise` is the standard deviation of the sensor noise. The seed varies the photographs, never the
    people.
    """
    check_size(count, size[0] * size[1])
    shot_rng, room_rng, noise_rng = np.random.default_rng(seed).spawn(3)
    camera = PortraitCamera(size)
    shots = plan_shots(count, shot_rng)
    rooms = paint_rooms(round(ROOM_SCALE * camera.columns), round(ROOM_SCALE * camera.rows), room_rng)
    chunk_size = max(1, BUFFER_CELLS_PER_CHUNK // (camera.rows * camera.columns))

    pixels = np.empty((count, size[1], size[0]), dtype=np.float32)
    done = 0
    for index, person in enumerate(PEOPLE[:count]):
        model = PersonModel(person, camera)
        own_shots = np.flatnonzero(shots.person == index)
        for start in range(0, len(own_shots), chunk_size):
            rows = own_shots[start : start + chunk_size]
            chunk = shots[rows]
            pictures = camera.to_pictures(model.render(chunk), _backdrops(rooms, chunk, camera))
            grain = noise * noise_rng.standard_normal(pictures.shape, dtype=np.float32)
            pixels[rows] = np.clip(pictures * chunk.exposure[:, None, None] + grain, 0, 1)
            done += len(rows)
            report(done / count)

    labels = _labels(shots)
    return Dataset(title, pixels.reshape(count, -1), _names(labels), labels, image_size=size, synthetic=True)


def _backdrops(rooms: Floats, shots: Shots, camera: PortraitCamera) -> Floats:
    views = np.lib.stride_tricks.sliding_window_view(rooms, (camera.rows, camera.columns), axis=(1, 2))
    top, left = (shots.pan * views.shape[1:3]).astype(np.intp).T
    # People keep to one room, shared with a few others, so the background is a clue but never the answer.
    backdrops: Floats = views[shots.person % len(rooms), top, left]
    return backdrops


def _labels(shots: Shots) -> dict[str, NDArray[np.str_]]:
    columns = {
        "pose": (list(POSES), shots.pose),
        "eyes": (list(EYES), shots.eyes),
        "person": ([person.name for person in PEOPLE], shots.person),
        "expression": (list(EXPRESSIONS), shots.expression),
    }
    return {label: np.array([classes[row] for row in rows]) for label, (classes, rows) in columns.items()}


def _names(labels: dict[str, NDArray[np.str_]]) -> list[str]:
    uses: Counter[str] = Counter()
    names = []
    for parts in zip(labels["person"], labels["pose"], labels["expression"], labels["eyes"], strict=True):
        name = "_".join(parts)
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name}_{uses[name]}")
    return names
