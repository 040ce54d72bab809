"""Works through the shot list, one person at a time, and labels the pictures."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.generators.drawn_faces.camera import PortraitCamera
from mlpsim.data.generators.drawn_faces.face import EXPRESSIONS
from mlpsim.data.generators.drawn_faces.people import PEOPLE
from mlpsim.data.generators.drawn_faces.rooms import paint_rooms
from mlpsim.data.generators.drawn_faces.shots import EYES, POSES, Shots, plan_shots
from mlpsim.data.generators.drawn_faces.sitter import Subject
from mlpsim.data.generators.drawn_faces.surfaces import Floats

# Small chunks bound the memory and stay in the processor's cache.
FILM_CELLS_PER_CHUNK = 36_000
# Rooms are larger than the view, so that each picture shows a slightly different part.
ROOM_SCALE = 1.15


@dataclass(frozen=True)
class DrawnFaces:
    pixels: NDArray[np.float32]  # [count, height, width], from 0 to 1
    labels: dict[str, list[str]]  # pose, eyes, person and expression
    names: list[str]


def draw_faces(
    count: int,
    size: tuple[int, int],
    noise: float,
    seed: int,
    progress: Callable[[float], None] | None = None,
) -> DrawnFaces:
    """Draw `count` portraits of `size` (width, height), balanced on every label.

    `noise` is the standard deviation of the sensor noise. The seed varies the photographs, never the
    people. `progress` is called with the fraction done and may raise to cancel.
    """
    shot_rng, room_rng, noise_rng = np.random.default_rng(seed).spawn(3)
    camera = PortraitCamera(size)
    shots = plan_shots(count, shot_rng)
    rooms = paint_rooms(round(ROOM_SCALE * camera.columns), round(ROOM_SCALE * camera.rows), room_rng)
    chunk_size = max(1, FILM_CELLS_PER_CHUNK // (camera.rows * camera.columns))

    pixels = np.empty((count, size[1], size[0]), dtype=np.float32)
    done = 0
    for index, person in enumerate(PEOPLE[:count]):
        sitter = Subject(person, camera)
        sitting = np.flatnonzero(shots.person == index)
        for start in range(0, len(sitting), chunk_size):
            rows = sitting[start : start + chunk_size]
            chunk = shots[rows]
            pictures = camera.develop(sitter.photograph(chunk), _backdrops(rooms, chunk, camera))
            grain = noise * noise_rng.standard_normal(pictures.shape, dtype=np.float32)
            pixels[rows] = np.clip(pictures * chunk.exposure[:, None, None] + grain, 0, 1)
            done += len(rows)
            if progress is not None:
                progress(done / count)

    labels = _labels(shots)
    return DrawnFaces(pixels, labels, _names(labels))


def _backdrops(rooms: Floats, shots: Shots, camera: PortraitCamera) -> Floats:
    views = np.lib.stride_tricks.sliding_window_view(rooms, (camera.rows, camera.columns), axis=(1, 2))
    top, left = (shots.pan * views.shape[1:3]).astype(np.intp).T
    # People keep to one room, shared with a few others, so the background is a clue but never the answer.
    backdrops: Floats = views[shots.person % len(rooms), top, left]
    return backdrops


def _labels(shots: Shots) -> dict[str, list[str]]:
    columns = {
        "pose": (list(POSES), shots.pose),
        "eyes": (list(EYES), shots.eyes),
        "person": ([person.name for person in PEOPLE], shots.person),
        "expression": (list(EXPRESSIONS), shots.expression),
    }
    return {label: [classes[index] for index in indices] for label, (classes, indices) in columns.items()}


def _names(labels: dict[str, list[str]]) -> list[str]:
    takes: Counter[str] = Counter()
    names = []
    for parts in zip(labels["person"], labels["pose"], labels["expression"], labels["eyes"], strict=True):
        name = "_".join(parts)
        takes[name] += 1
        names.append(name if takes[name] == 1 else f"{name}_{takes[name]}")
    return names
