"""Takes a problem's scaling apart into stages, and moves the training inputs from each stage to the next.

Only training examples are read. The cloud is a projection onto a plane: at first that of two inputs, and
after the rotation that of the first two principal components.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem
from mlpsim.data.scaling import Floats
from mlpsim.data.words import counted
from mlpsim.memo import memo

MOST_STAGES = 6  # raw, centered, standardized, rotated, mirrored or reduced, and whitened
MOST_COLUMNS = 16  # whose spreads and correlations are shown
_MOST_SAMPLED = 2000  # examples by which those columns are chosen
_SAME_PLANE = 0.9999  # the cosine of the angle between two planes that count as one

Motion = Callable[[float], Floats]  # the cloud, for a share of the way from 0 to 1


@dataclass(frozen=True, eq=False)
class ScalingStage:
    title: str
    about: str
    names: tuple[str, ...]  # of the columns
    columns: Floats  # a row for each training example; the cloud is the first two columns
    total: int  # how many inputs or components there are, shown or not
    motion: Motion | None = None  # from the stage before

    @cached_property
    def cloud(self) -> Floats:
        """The examples as rows of (x, y). With a single column, y is zero."""
        return np.pad(self.columns[:, :2], ((0, 0), (0, max(2 - len(self.names), 0))))

    @cached_property
    def spreads(self) -> Floats:
        return np.asarray(self.columns.std(axis=0))

    @cached_property
    def correlations(self) -> Floats:
        """The correlation of each column with each other. It is zero for a column that never varies."""
        standardized = (self.columns - self.columns.mean(axis=0)) / np.where(self.spreads, self.spreads, 1)
        return np.asarray(standardized.T @ standardized / len(standardized))


@dataclass(frozen=True, eq=False)
class ScalingMoment:
    """One moment on the way from the raw inputs to what the network sees."""

    cloud: Floats
    left: ScalingStage  # the stage that the cloud has last been at
    ahead: ScalingStage  # the one that it moves toward, which is the same while it rests
    nearest: ScalingStage


def moment_of(problem: Problem, percent: float) -> ScalingMoment:
    """Return the moment at this share of the whole way, of which each step takes an equal part."""
    stages = stages_of(problem)
    position = percent / 100 * (len(stages) - 1)
    nearest = stages[round(position)]
    if abs(position - round(position)) < 0.015:
        return ScalingMoment(nearest.cloud, nearest, nearest, nearest)
    left, ahead = stages[math.floor(position)], stages[math.ceil(position)]
    assert ahead.motion
    return ScalingMoment(ahead.motion(position % 1), left, ahead, nearest)


@memo
def stages_of(problem: Problem) -> list[ScalingStage]:
    """Return the raw inputs, and then a stage for each thing that the problem's scaling does to them."""
    scaling, dataset = problem.scaling, problem.dataset
    shown = _shown_inputs(problem)
    inputs = dataset.inputs[np.ix_(problem.train.rows, shown)].astype(float)
    names = tuple(dataset.input_names[index] for index in shown)
    about = "These are the training inputs as they were read."
    stages = [ScalingStage("Raw", about, names, inputs, dataset.inputs.shape[1])]
    if scaling.mean.any():
        stages.append(_centered(stages[-1], scaling.mean[shown]))
    if (scaling.spread != 1).any():
        title, about = "Standardized", "Each numeric input is divided by its own standard deviation."
        if len(scaling.spread) > 1 and np.ptp(scaling.spread) == 0:
            title, about = "Scaled", "All inputs are divided by the same number, so the shape stays as it is."
        stages.append(_stretched(stages[-1], title, about, 1 / scaling.spread[shown]))
    if scaling.axes is not None:
        stages += _principal_stages(problem, scaling.axes, stages[-1], shown[:2])
    return stages


def _shown_inputs(problem: Problem) -> NDArray[np.int64]:
    """Return the inputs that vary most, led by the two of them that are most strongly correlated."""
    rows, count = problem.train.rows, problem.dataset.inputs.shape[1]
    if count <= 2:
        return np.arange(count)
    sample = problem.dataset.inputs[rows[:: len(rows) // _MOST_SAMPLED + 1]]
    widest = np.sort(np.argsort(-sample.std(axis=0), kind="stable")[:MOST_COLUMNS])
    columns = sample[:, widest].astype(float)
    strength = np.abs(ScalingStage("", "", (), columns, count).correlations)
    strength[strength > 0.9999] = 0  # copies of an input make a line, and no cloud
    # Inputs with two values, such as a category's, make four dots. They are taken only for lack of others.
    has_many_values = np.array([len(np.unique(column)) > 2 for column in columns.T])
    strength += np.add.outer(has_many_values, has_many_values, dtype=float)
    first, second = np.triu_indices(len(widest), 1)
    best = strength[first, second].argmax()
    pair = [first[best], second[best]]
    return np.asarray(np.r_[widest[pair], np.delete(widest, pair)], np.int64)


def _centered(before: ScalingStage, mean: Floats) -> ScalingStage:
    about = "Each input's mean is subtracted, which moves the middle of the cloud to zero."
    after = replace(before, title="Centered", about=about, columns=before.columns - mean)
    return replace(after, motion=_straight(before.cloud, after.cloud))


def _stretched(before: ScalingStage, title: str, about: str, factors: Floats) -> ScalingStage:
    """Return the stage with each column multiplied. It grows at an even rate, even by a factor of 1000."""
    of_cloud = np.r_[factors, 1.0][:2]
    columns = before.columns * factors
    return ScalingStage(
        title, about, before.names, columns, before.total, lambda t: before.cloud * of_cloud**t
    )


def _straight(start: Floats, end: Floats) -> Motion:
    return lambda share: start + share * (end - start)


def _principal_stages(
    problem: Problem, axes: Floats, before: ScalingStage, pair: NDArray[np.int64]
) -> list[ScalingStage]:
    """Return the rotation, any mirroring or dropping that must follow it, and any whitening."""
    kept, shown = axes.shape[1], axes[:, :MOST_COLUMNS].astype(float)
    lengths = np.linalg.norm(shown, axis=0)  # whitening has divided each axis by its spread
    names = tuple(f"component {number}" for number in range(1, len(lengths) + 1))
    about = "The cloud is turned so that its widest directions lie along the axes, and no two are correlated."
    if kept < before.total:
        about += f" It keeps {counted(kept, 'component')} of {before.total:,} inputs."
    rotated = ScalingStage("Rotated", about, names, problem.train.inputs[:, :MOST_COLUMNS] / lengths, kept)
    # These are the cosines between the two inputs (rows) and the first two components (columns).
    overlap = np.eye(2)
    overlap[: len(pair), : min(kept, 2)] = (shown / lengths)[pair, :2]
    if kept == 1:
        stages = _rotated_to_a_line(before, rotated, overlap[:, 0])
    elif np.linalg.det(overlap) < -_SAME_PLANE:
        stages = _rotated_and_mirrored(before, rotated, overlap)
    else:
        stages = [replace(rotated, motion=_rotation(before.cloud, rotated.cloud, overlap))]
    if not np.allclose(lengths, 1, atol=1e-4):
        about = "Each component is divided by its standard deviation, which makes the cloud round."
        stages.append(_stretched(stages[-1], "Whitened", about, lengths))
    return stages


def _rotated_and_mirrored(before: ScalingStage, rotated: ScalingStage, overlap: Floats) -> list[ScalingStage]:
    """Return two stages for components that are a mirror image of the inputs, which no turning can give."""
    signs = np.ones(len(rotated.names))
    signs[1] = -1
    names = (rotated.names[0], f"−{rotated.names[1]}", *rotated.names[2:])
    turned = replace(rotated, names=names, columns=rotated.columns * signs)
    about = "A principal axis may point either way. The second one points down here, which mirrors the cloud."
    return [
        replace(turned, motion=_rotation(before.cloud, turned.cloud, overlap * signs[:2])),
        replace(rotated, title="Mirrored", about=about, motion=_straight(turned.cloud, rotated.cloud)),
    ]


def _rotated_to_a_line(before: ScalingStage, rotated: ScalingStage, cosines: Floats) -> list[ScalingStage]:
    """Return the stages for a single component: a rotation, and then the loss of the other direction."""
    # The other direction is what is left of one of the two inputs, once the component is taken out of it.
    source = int(np.abs(cosines).argmin())
    length = math.sqrt(1 - cosines[source] ** 2)
    other = (before.cloud[:, source] - cosines[source] * rotated.cloud[:, 0]) / length
    overlap = np.column_stack([cosines, (np.eye(2)[source] - cosines[source] * cosines) / length])
    signs = np.array([1, math.copysign(1, np.linalg.det(overlap))])
    cloud = np.column_stack([rotated.cloud[:, 0], other]) * signs
    motion = _rotation(before.cloud, cloud, overlap * signs)
    if before.total == 1:
        return [replace(rotated, motion=motion)]
    about = "Only the first component is kept, so the cloud falls onto a line."
    return [
        replace(rotated, names=(*rotated.names, "dropped direction"), columns=cloud, total=2, motion=motion),
        replace(rotated, title="Reduced", about=about, motion=_straight(cloud, rotated.cloud)),
    ]


def _rotation(start: Floats, end: Floats, overlap: Floats) -> Motion:
    """Return the motion of a rigid cloud as the plane of its projection turns into another.

    The singular vectors of `overlap` pair two directions in the first plane with two in the second, and the
    singular values are the cosines between them. Each turns into its partner, while the picture spins.
    """
    in_start, cosines, in_end = np.linalg.svd(overlap)
    if np.linalg.det(in_start @ in_end) < 0:  # the picture cannot spin into its mirror image
        in_end[1], cosines[1] = -in_end[1], -cosines[1]
    angles = np.maximum(np.arccos(cosines.clip(-1, 1)), 1e-6)
    whole_spin = in_start @ in_end
    spin_angle = math.atan2(whole_spin[1, 0], whole_spin[0, 0])
    paired_start, paired_end = start @ in_start, end @ in_end.T

    def cloud_at(share: float) -> Floats:
        turned = paired_start * np.sin((1 - share) * angles) + paired_end * np.sin(share * angles)
        cosine, sine = math.cos(share * spin_angle), math.sin(share * spin_angle)
        return np.asarray(turned / np.sin(angles) @ in_start.T @ np.array([[cosine, -sine], [sine, cosine]]))

    return cloud_at
