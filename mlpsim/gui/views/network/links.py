"""The lines between units in the diagram: thicker for a larger weight, dashed for a negative one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.scaling import Floats
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.network.network import Layer

MOST_LINKS = 90  # into one layer; more would only be a tangle
_FEWEST_LINKS = 12
_REACH = 5  # how far from a link the pointer may be


@dataclass(frozen=True, eq=False)
class Links:
    """The links that are drawn into one layer, the weakest first."""

    layer: int
    units: NDArray[np.intp]
    sources: NDArray[np.intp]
    weights: Floats
    starts: Floats
    ends: Floats
    complete: bool  # whether the layer is small enough to have all its links drawn

    @classmethod
    def into(
        cls, layer: int, target: Layer, left: Sequence[QRectF], right: Sequence[QRectF], focus: Unit | None
    ) -> "Links":
        """Return the strongest links, or those of the unit in `focus` if it is at either end."""
        weights = target.weights[:, :-1]
        sizes = np.abs(weights)
        present = weights.size if target.exists is None else int(target.exists[:, :-1].sum())
        if focus and focus.layer in (layer, layer - 1):
            ends_there = np.s_[focus.number] if focus.layer == layer else np.s_[:, focus.number]
            sizes = np.zeros_like(sizes)
            sizes[ends_there] = np.abs(weights[ends_there])
        flat, most = sizes.ravel(), MOST_LINKS
        if present > MOST_LINKS:  # in a narrow gap, even those would merge into a band
            most = int(np.clip((right[0].left() - left[-1].right()) / 2.5, _FEWEST_LINKS, MOST_LINKS))
        strongest = np.argpartition(flat, -most)[-most:] if len(flat) > most else np.arange(len(flat))
        strongest = strongest[flat[strongest] > 0]
        units, sources = np.unravel_index(strongest[np.argsort(flat[strongest])], sizes.shape)
        # A layer in several columns is met at its edge, so that no link crosses a picture.
        starts = np.array([(left[-1].right(), left[i].center().y()) for i in sources]).reshape(-1, 2)
        ends = np.array([(right[0].left(), right[i].center().y()) for i in units]).reshape(-1, 2)
        return cls(layer, units, sources, weights[units, sources], starts, ends, present <= most)

    def draw(self, sketch: Sketch, limit: float) -> None:
        widest = 1.6
        if self.complete:
            widest = 4.5 if len(self.weights) <= 30 else 2.2
        starts, ends = self.starts.tolist(), self.ends.tolist()
        for weight, start, end in zip(self.weights.tolist(), starts, ends, strict=True):
            share = min(abs(weight) / limit, 1)
            color = theme.faded(scale.sign_color(weight), 0.18 + 0.82 * share)
            sketch.line(QPointF(*start), QPointF(*end), color, max(widest * share, 0.8), dashed=weight < 0)

    def nearest(self, point: QPointF) -> int | None:
        if not len(self.weights):
            return None
        along, to_point = self.ends - self.starts, (point.x(), point.y()) - self.starts
        share = np.clip((to_point * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-9), 0, 1)
        distances = np.hypot(*(to_point - share[:, None] * along).T)
        return int(distances.argmin()) if distances.min() < _REACH else None
