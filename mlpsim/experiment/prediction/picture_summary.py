"""A small summary of a network's training pictures, which tells when a new picture is unlike them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.words import counted

GRID = 8  # the layout of light and dark is kept in at most this many cells each way
MEASURES = ("brightness", "contrast", "skew", "likeness")
BRIGHTNESS, CONTRAST, SKEW, LIKENESS = range(len(MEASURES))

_MOST_SAMPLED = 2000
_BLOCK = 256  # pictures that are measured at once
_BLANK_CONTRAST = 0.01
_FAR = 2.5  # how many times nearer to black, or to white, than is usual counts as far
_FAINT = 1.5  # how many times less contrast than any training picture counts as faint
# Skew and likeness change sign in a negative, and ignore exposure. Their spreads count as at least these.
_LEAST_SPREADS = np.array([0.2, 0.1])
_UNUSUAL = 4.5  # in spreads from the training pictures' mean
_PLAIN_GROUND_SKEW = 0.8  # pictures that are more skewed than this are drawings on a plain ground
_SAME_GROUND = 0.03  # grounds that differ by less in brightness count as the same
_MOST_GAIN = 5

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class PictureSummary:
    layout: Floats  # the mean brightness in each cell of the grid
    # Each of these has an entry for each of MEASURES.
    mean: Floats
    spread: Floats
    lowest: Floats
    highest: Floats

    @classmethod
    def of(cls, inputs: NDArray[Any], size: tuple[int, int]) -> "PictureSummary":
        """Summarize rows of pixels, or an even sample of them if they are many."""
        sample = inputs[:: -(-len(inputs) // _MOST_SAMPLED)]
        layout = _cells(_gray(sample.mean(axis=0, keepdims=True), size))[0]
        measures = _measures(sample, size, layout, are_in_layout=len(sample) > 1)
        return cls(layout, measures.mean(0), measures.std(0), measures.min(0), measures.max(0))

    def unusual_pictures(self, inputs: NDArray[Any], size: tuple[int, int]) -> "UnusualPictures":
        """Return which of these pictures are unlike the training pictures, and in what way."""
        measures = _measures(inputs, size, self.layout)
        brightness = measures[:, BRIGHTNESS]
        blank = measures[:, CONTRAST] < min(_BLANK_CONTRAST, self.lowest[CONTRAST] / _FAR)
        inverted = self._look_inverted(measures) & ~blank
        # A small drawing on a plain ground is extreme in brightness too, but it has kept its contrast.
        faint = (measures[:, CONTRAST] < self.lowest[CONTRAST] / _FAINT) & ~(blank | inverted)
        usual = self.mean[BRIGHTNESS]
        darker = faint & (brightness < min(self.lowest[BRIGHTNESS], usual / _FAR))
        lighter = faint & (brightness > max(self.highest[BRIGHTNESS], 1 - (1 - usual) / _FAR))
        return UnusualPictures(inverted, blank, darker, lighter)

    def with_training_levels(self, pixels: NDArray[Any]) -> Floats:
        """Return one picture's pixels with the usual level and contrast, unless its level is usual already.

        The level of a drawing is that of its ground, and the level of any other picture is its mean.
        """
        if abs(self.mean[SKEW]) > _PLAIN_GROUND_SKEW:
            level = np.median(pixels)
            usual = self.layout.min() if self.mean[SKEW] > 0 else self.layout.max()
            is_usual = abs(level - usual) < _SAME_GROUND
        else:
            level, usual = pixels.mean(), self.mean[BRIGHTNESS]
            is_usual = self.lowest[BRIGHTNESS] <= level <= self.highest[BRIGHTNESS]
        if is_usual or pixels.std() < _BLANK_CONTRAST:
            return pixels
        gain = min(self.mean[CONTRAST] / pixels.std(), _MOST_GAIN)
        return np.asarray(np.clip(usual + gain * (pixels - level), 0, 1))

    def _look_inverted(self, measures: Floats) -> Flags:
        signed = [SKEW, LIKENESS]
        values, mean = measures[:, signed], self.mean[signed]
        spread = np.maximum(self.spread[signed], _LEAST_SPREADS)
        distance = np.linalg.norm((values - mean) / spread, axis=1)
        distance_if_inverted = np.linalg.norm((-values - mean) / spread, axis=1)
        outside = ((values < self.lowest[signed]) | (values > self.highest[signed])).any(axis=1)
        clear = outside & (distance > _UNUSUAL) & (distance_if_inverted < distance / 2)
        if clear.mean() > 0.25:  # the pictures share a source, so weaker evidence will do for the rest
            return np.asarray(distance_if_inverted < distance)
        return np.asarray(clear)


@dataclass(frozen=True, eq=False)
class UnusualPictures:
    """For each way of being unlike the training pictures, which of the new pictures are so."""

    inverted: Flags
    blank: Flags
    darker: Flags
    lighter: Flags

    def notes(self, names: list[str]) -> list[str]:
        """Return a note for each way that occurs, with the one about negatives first."""
        ways = (
            (self.inverted, "light where the training pictures are dark, and dark where they are light"),
            (self.blank, "blank"),
            (self.darker, "far darker than any training picture"),
            (self.lighter, "far lighter than any training picture"),
        )
        return [_note(flags, names, how) for flags, how in ways if flags.any()]


def _note(flags: Flags, names: list[str], how: str) -> str:
    first = names[int(flags.argmax())]
    if first.isdecimal():
        first = f"number {first}"
    if flags.sum() == 1:
        return f"The picture {first} is {how}, so its answer is unreliable."
    pictures = counted(int(flags.sum()), "picture")
    return f"{pictures}, such as {first}, are {how}, so their answers are unreliable."


def grid_shape(size: tuple[int, int]) -> tuple[int, int]:
    """Return the rows and columns of the layout of pictures that have this width and height."""
    return min(size[1], GRID), min(size[0], GRID)


def _gray(inputs: NDArray[Any], size: tuple[int, int]) -> Floats:
    pictures = np.nan_to_num(np.asarray(inputs, np.float64)).reshape(len(inputs), size[1], size[0], -1)
    return np.asarray(pictures.mean(axis=3))


def _cells(pictures: Floats) -> Floats:
    """Return each picture's mean brightness in each cell of the grid."""
    for axis in (1, 2):
        bands = np.array_split(pictures, min(pictures.shape[axis], GRID), axis)
        pictures = np.stack([band.mean(axis) for band in bands], axis)
    return pictures


def _measures(
    inputs: NDArray[Any], size: tuple[int, int], layout: Floats, are_in_layout: bool = False
) -> Floats:
    """Return a row of MEASURES for each picture. Its likeness is its correlation with the layout.

    If the layout is the mean of these very pictures, each is compared with the mean of the others.
    Otherwise a few training pictures would be more like their layout than any new picture can be.
    """
    blocks = []
    for start in range(0, len(inputs), _BLOCK):
        pictures = _gray(inputs[start : start + _BLOCK], size)
        pixels, cells = pictures.reshape(len(pictures), -1), _cells(pictures).reshape(len(pictures), -1)
        scores = _standardized(pixels)
        skew = np.arcsinh((scores * scores * scores).mean(axis=1))  # which tames that of a thin stroke
        usual = layout.reshape(1, -1)
        if are_in_layout:
            usual = (len(inputs) * usual - cells) / (len(inputs) - 1)
        likeness = (_standardized(cells) * _standardized(usual)).mean(axis=1)
        blocks.append(np.column_stack([pixels.mean(axis=1), pixels.std(axis=1), skew, likeness]))
    return np.concatenate(blocks)


def _standardized(rows: Floats) -> Floats:
    centered = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centered / np.maximum(centered.std(axis=1, keepdims=True), 1e-6))
