"""Lists the data that needs no files, each with settings that work on it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlpsim.data.dataset import Dataset, Report
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.generators import puzzles
from mlpsim.data.generators.digits import draw_digits
from mlpsim.data.generators.drawn_faces import draw_faces
from mlpsim.data.generators.roads.views import road_examples
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError

DRAWN_FACES = "drawn-faces"


@dataclass(frozen=True)
class Builtin:
    title: str
    about: str
    settings: Mapping[str, Any]
    generate: Callable[[str, DataSettings, Report], Dataset] | None  # None for a download
    relevant: tuple[str, ...] = ()  # the inputs that decide the target, where it has decoys too

    @property
    def sampled(self) -> bool:
        """Return whether its size and noise can be set."""
        return "examples" in self.settings


def _faces(title: str, settings: DataSettings, report: Report) -> Dataset:
    count, noise = _count_and_noise(settings)
    return draw_faces(title, count, settings.size, noise, settings.data_seed, report)


def _digits(title: str, settings: DataSettings, report: Report) -> Dataset:
    count, noise = _count_and_noise(settings)
    return draw_digits(title, count, settings.size, noise, settings.data_seed, report)


def _count_and_noise(settings: DataSettings) -> tuple[int, float]:
    usual = BUILTINS[settings.source.lower()].settings
    noise = usual["data_noise"] if settings.data_noise is None else settings.data_noise
    return settings.examples or usual["examples"], noise


def _dataset(title: str, sample: puzzles.Sample, target: str) -> Dataset:
    inputs, labels = sample
    columns = ["x"] if inputs.shape[1] == 1 else [f"x{i + 1}" for i in range(inputs.shape[1])]
    names = [str(row + 1) for row in range(len(inputs))]
    return Dataset(title, inputs.astype(np.float32), names, {target: labels}, columns, synthetic=True)


def _sampled(
    title: str,
    about: str,
    draw: puzzles.Sampler,
    target: str,
    own: Mapping[str, Any],
    relevant: tuple[str, ...] = (),
) -> Builtin:
    """Return a puzzle whose examples are drawn at random."""

    def generate(title: str, settings: DataSettings, report: Report) -> Dataset:
        random = np.random.default_rng([settings.data_seed, 1])
        return _dataset(title, draw(*_count_and_noise(settings), random), target)

    return Builtin(title, about, {"first_weights": "uniform", **own}, generate, relevant)


def _complete(
    title: str, about: str, sample: Callable[[], puzzles.Sample], target: str, own: Mapping[str, Any]
) -> Builtin:
    """Return a puzzle whose every case is an example, which leaves nothing to hold out."""
    settings = {"split": "100/0/0", "first_weights": "uniform", **own}
    return Builtin(title, about, settings, lambda title, *_: _dataset(title, sample(), target))


def _gate(title: str, about: str, column: str) -> Builtin:
    own = {"hidden": 0, "rate": 0.5, "momentum": 0.9, "epochs": 200}
    return _complete(title, about, lambda: puzzles.gate(column), title.lower().replace(" ", "-"), own)


def _parity(bits: int) -> Builtin:
    about = "Is the number of ones odd? parity-N has N bits, from 2 to 12."
    own = {**_TANH, "hidden": 4 * bits, "scale": "standardize", "rate": 0.1, "epochs": 1000}
    return _complete(f"Parity of {bits} bits", about, lambda: puzzles.parity(bits), "odd", own)


def _encoder(patterns: int) -> Builtin:
    about = "Copy one of N inputs through a narrow layer. encoder-N has N patterns, from 3 to 256."
    hidden = int(np.ceil(np.log2(patterns)))
    own: dict[str, Any] = {"hidden": hidden, "weight_range": 0.1, "epochs": 5000}
    if patterns > 8:  # a narrow layer cannot hold so many outputs at 0.1, and squared error stalls on them
        own |= {"error": "cross-entropy", "targets": (0, 1), "rate": 0.1, "epochs": 1000}
    title = f"Encoder {patterns}-{hidden}-{patterns}"
    return _complete(title, about, lambda: puzzles.encoder(patterns), "pattern", own)


_FAMILIES = {"parity": (_parity, range(2, 13)), "encoder": (_encoder, range(3, 257))}
_TANH = {"activation": "tanh", "momentum": 0.5}
_POINTS_IN_A_PLANE = {**_TANH, "examples": 300, "data_noise": 0.15, "rate": 0.05, "epochs": 200}
_SPIRALS = {"examples": 194, "data_noise": 0, "split": "100/0/0"}

BUILTINS = {
    DRAWN_FACES: Builtin(
        "Synthetic faces",
        "Drawn heads of 20 invented people, with pose, eyes, person and expression labels.",
        {"examples": 640, "data_noise": 0.03, "scale": "none", "output_activation": "sigmoid"},
        _faces,
    ),
    "drawn-digits": Builtin(
        "Synthetic digits",
        "The digits 0 to 9, written by a simulated pen in many hands.",
        {"examples": 2000, "data_noise": 0, "size": (20, 20), "hidden": 40, "epochs": 30},
        _digits,
    ),
    "and": _gate("AND", "Both inputs are on.", "0001"),
    "or": _gate("OR", "At least one input is on.", "0111"),
    "nand": _gate("NAND", "The inputs are not both on.", "1110"),
    "and-not": _gate("AND NOT", "The first input is on, and the second is off.", "0010"),
    "majority": _gate("Majority", "At least two of three inputs are on.", "00010111"),
    "xor": _complete(
        "XOR",
        "One input or the other, but not both: the smallest problem that needs a hidden layer.",
        lambda: puzzles.parity(2),
        "xor",
        {"hidden": 4, "rate": 0.5, "momentum": 0.9, "epochs": 600},
    ),
    "encoder": _encoder(8),
    "parity-4": _parity(4),
    "two-spirals": _sampled(
        "Two spirals",
        "Two arms wound three times around each other: very hard for backpropagation.",
        puzzles.two_spirals,
        "arm",
        {**_SPIRALS, **_TANH, "hidden": (20, 20), "rate": 0.02, "epochs": 4000},
    ),
    "ravine-points": _sampled(
        "Ravine",
        "Eight points that spread far along one direction, so that a linear unit's error is a narrow valley.",
        puzzles.two_spirals,
        "arm",
        {**_SPIRALS, **_TANH, "examples": 8, "hidden": 0, "rate": 0.02, "epochs": 60},
    ),
    "separable": _sampled(
        "Separable cloud",
        "Two classes that one straight line can separate, until noise is added.",
        puzzles.separable,
        "above",
        {"examples": 100, "data_noise": 0, "hidden": 0, "rate": 0.5, "epochs": 100},
    ),
    "circles": _sampled(
        "Circles", "A ring inside a ring.", puzzles.circles, "ring", {**_POINTS_IN_A_PLANE, "hidden": 4}
    ),
    "moons": _sampled(
        "Moons", "Two interlocking arcs.", puzzles.moons, "moon", {**_POINTS_IN_A_PLANE, "hidden": 5}
    ),
    "blobs": _sampled(
        "Blobs",
        "Three round clusters.",
        puzzles.blobs,
        "blob",
        {**_POINTS_IN_A_PLANE, "data_noise": 0.45, "hidden": 3},
    ),
    "rare-disease": _sampled(
        "Rare disease",
        "Imbalanced classes: one person in 20 is sick, and two test results overlap with the healthy.",
        puzzles.rare_disease,
        "health",
        {
            **_TANH,
            "examples": 2000,
            "data_noise": 1,
            "hidden": 4,
            "error": "cross-entropy",
            "targets": (0, 1),
            "rate": 0.003,
            "epochs": 40,
        },
    ),
    "sine": _sampled(
        "Sine curve",
        "A noisy curve to fit, with one input.",
        puzzles.sine,
        "y",
        {**_TANH, "examples": 100, "data_noise": 0.1, "hidden": 4, "rate": 0.01, "epochs": 300},
    ),
    "jump": _sampled(
        "Jump",
        "A line with a sudden jump, which smooth units can only come close to.",
        puzzles.jump,
        "y",
        {**_TANH, "examples": 200, "data_noise": 0.02, "hidden": 4, "rate": 0.02, "epochs": 300},
    ),
    "bump": _sampled(
        "Bump",
        "A hill to fit, with two inputs.",
        puzzles.bump,
        "height",
        {**_TANH, "examples": 400, "data_noise": 0.02, "hidden": 6, "rate": 0.02, "epochs": 400},
    ),
    "needles": _sampled(
        "Needles",
        "Four inputs decide the class, and 20 decoys hide them.",
        puzzles.needles,
        "class",
        {
            "examples": 1500,
            "data_noise": 0.2,
            "hidden": 4,
            "first_weights": "fan-in",
            "rate": 0.1,
            "epochs": 60,
        },
        relevant=tuple(f"x{place + 1}" for place in sorted(puzzles.RELEVANT_NEEDLES)),
    ),
    "roads": Builtin(
        "Simulated roads",
        "Camera frames from a simulated car, each with one of 30 steering directions.",
        {
            **_TANH,
            "examples": 3000,
            "data_noise": 0.03,
            "group_by": "stretch",
            "hidden": 4,
            "scale": "center",
            "first_weights": "zero-first",
            "weight_range": 0.5,
            "rate": 0.03,
            "epochs": 60,
        },
        lambda title, settings, report: road_examples(
            title, *_count_and_noise(settings), settings.extra_views, settings.data_seed, report
        ),
    ),
}


def builtin(source: str) -> Builtin | None:
    """Return the built-in that `source` names, in any letter case, or None if it names none.

    A download that brings settings of its own counts as one.
    """
    name = source.lower()
    if (download := DOWNLOADS.get(name)) and download.settings:
        return Builtin(download.title, download.about, download.settings, None)
    numbered = re.fullmatch(r"(parity|encoder)-(\d+)", name)
    if not numbered:
        return BUILTINS.get(name)
    make, sizes = _FAMILIES[numbered[1]]
    if int(numbered[2]) not in sizes:
        raise InputError(f"In {numbered[1]}-N, N must be from {sizes[0]} to {sizes[-1]}, not {numbered[2]}.")
    return make(int(numbered[2]))
