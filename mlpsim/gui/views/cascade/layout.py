"""Works out where the rows, columns and pictures of a cascade's diagram go."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

_TALLEST_ROW = 34
_OUTPUT_GAP = 0.3  # of a column
_FILL = 0.8  # a picture's share of its column


@dataclass(frozen=True)
class CascadeLayout:
    """Rows count up from the bias. Columns are the steps, one for each hidden unit, and then the outputs."""

    xs: list[float]
    ys: list[float]
    heads: list[QRectF]  # where each column's unit is drawn
    pitches: list[float]  # each column's width
    row_pitch: float

    @classmethod
    def fitting(
        cls, room: QRectF, base: list[float], steps: int, outputs: int, aspect: float, largest: float
    ) -> "CascadeLayout":
        """Fit the diagram. `base` has the bias and input rows' heights; `largest` is a head's width."""
        is_crowded = steps and outputs > 4 and outputs + steps > 12
        share = 0.55 if is_crowded else 1  # of a column, for an output
        pitch = room.width() / (steps + share * outputs + _OUTPUT_GAP * bool(steps))
        pitch = max(min(pitch, max(largest / _FILL, 62)), 0.5)
        width = max(min(pitch * (_FILL if pitch > 30 else 0.92), largest, 0.36 * room.height() * aspect), 0.5)
        height, rows = width / aspect, [*base, *[1.0] * steps]
        row_pitch = max(min((room.height() - height - 3) / sum(rows), _TALLEST_ROW), 0.1)

        bottom = room.center().y() + (row_pitch * sum(rows) + height + 3) / 2
        tops = (bottom - row_pitch * np.cumsum(rows)).tolist()
        pitches = [*[pitch] * steps, *[share * pitch] * outputs]
        gaps = np.array([*[0] * steps, *[_OUTPUT_GAP * pitch * bool(steps)] * outputs])
        left = room.center().x() - (sum(pitches) + gaps[-1]) / 2
        xs = (left + np.cumsum(pitches) - np.array(pitches) / 2 + gaps).tolist()
        heads = []
        for column, x in enumerate(xs):
            wide = width if column < steps else min(width, 0.92 * share * pitch)
            floor = tops[len(base) - 1 + min(column, steps)] - 1
            heads.append(QRectF(x - wide / 2, floor - wide / aspect, wide, wide / aspect))
        ys = [top + row_pitch * tall / 2 for top, tall in zip(tops, rows, strict=True)]
        return cls(xs, ys, heads, pitches, row_pitch)

    @property
    def right(self) -> float:
        return self.xs[-1] + self.pitches[-1] / 2

    def crossing(self, point: QPointF) -> tuple[int, int] | None:
        """Return the row and column under this point, if there are any."""
        row = int(np.abs(np.array(self.ys) - point.y()).argmin())
        column = int(np.abs(np.array(self.xs) - point.x()).argmin())
        near = abs(self.xs[column] - point.x()) <= self.pitches[column] / 2
        return (row, column) if near and abs(self.ys[row] - point.y()) <= self.row_pitch else None
