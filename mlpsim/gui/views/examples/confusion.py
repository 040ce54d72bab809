"""The confusion matrix."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF

from mlpsim.data.scaling import Floats
from mlpsim.experiment.examples.filter import ExampleFilter
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import CENTER, RIGHT, Sketch, fits, shortened, text_width
from mlpsim.gui.views.network.tiles import cell_at

Cell = tuple[int, int]  # the true class and the one that was said

_MOST_SEPARATE = 12  # classes. With more, the matrix is one picture, in which empty cells have no number.
_TITLE = 13  # the room for the name of an axis
_LEVEL_NAMES = 14  # the room for the columns' names, if they need not be turned
_SMALL_TEXT = 9
_NAMED_ROW, _NAMED_COLUMN = 8, 9  # the least height and width at which every class is named
_MOST_NAMED_MISTAKES = 4
_WIDE_COLUMN = 90  # a longer name is shortened, rather than turned upright
_DARKEST = 0.8
_PALEST_MISTAKE = 0.4  # so that a single one can be seen in a cell of a few pixels
_COUNT_SIZES = ((24, 70), (17, 44), (13, 26), (10, 11), (8, 7))  # each with the least height of its cell


class ConfusionView(Canvas):
    """Keeps the classes' names along the screen's edges, also while the cells are zoomed and panned."""

    throttle_redraw = True
    clicks_only_select = True
    zoomable = True
    options = ("split", "by_class")
    _on_screen = QRectF()  # the part of the matrix that no name covers

    def offers(self, option: str) -> bool:
        """Offer the choice of examples only once it includes the test set, since the header is narrow."""
        if option == "by_class":
            return True
        return "test" in self.frame.splits_on_offer

    @property
    def _classes(self) -> tuple[str, ...]:
        return self.frame.problem.coding.classes

    @property
    def _filtered_cell(self) -> Cell | None:
        return self.frame.example_filter.cell if self.frame.example_filter else None

    def heading(self) -> tuple[str, str]:
        if (threshold := self.frame.evaluation.threshold) is not None and len(self._classes) == 2:
            return "Confusion", f"at threshold {number(threshold, 4)}; click a cell to list its examples"
        return "Confusion", "orange: wrong; click a cell to list its examples"

    def draw(self, sketch: Sketch) -> None:
        longest = max(map(text_width, self._classes))
        margin = _TITLE + min(longest + 6, self.zoom.screen.width() / 3)
        foot = _TITLE + self._column_names_height(self.area.width() - margin - 2, longest)
        matrix = self.area.adjusted(margin, 2, -2, -foot)
        self._on_screen = self.visible.adjusted(margin, 0, 0, -foot) & matrix
        if self._on_screen.isEmpty():
            return
        with sketch.clipped(self._on_screen.adjusted(-1, -1, 1, 1)):
            if len(self._classes) > _MOST_SEPARATE:
                self._draw_as_picture(sketch, matrix)
            else:
                self._draw_separate_cells(sketch, matrix)
            if self._filtered_cell:
                sketch.ring(self._rect_of(matrix, self._filtered_cell).adjusted(1, 1, -1, -1))
        pointed_at = self._cell_pointed_at(matrix)
        self._draw_row_names(sketch, matrix, pointed_at[0] if pointed_at else None)
        self._draw_column_names(sketch, matrix, pointed_at[1] if pointed_at else None)

    def spot_at(self, point: QPointF | None) -> Spot | None:
        if point is not None and not self.by_keys and not self._on_screen.contains(point):
            return None  # while zoomed, cells lie beneath the names
        return super().spot_at(point)

    def move_pointer(self, way: QPointF) -> bool:
        """In a matrix that is drawn as one picture, go to the nearest cell this way that has examples."""
        spot = self.spot_at(self.pointer)
        if self.pointer is None or spot is None or spot.name != "matrix":
            return super().move_pointer(way)
        counts = self.frame.evaluation.confusion
        cells = np.argwhere(counts)
        steps = cells - cell_at(spot.rect, self.pointer, counts.shape)
        along, aside = steps @ [way.y(), way.x()], np.abs(steps @ [way.x(), way.y()])
        if not (along > 0).any():
            return False
        true, said = cells[np.where(along > 0, along + len(counts) * aside, np.inf).argmin()].tolist()
        self.point_at(self._rect_of(spot.rect, (true, said)).center(), by_keys=True)
        return True

    def point_at(self, point: QPointF | None, by_keys: bool) -> None:
        if by_keys and point is not None and self.zoom.is_active:
            covered = self.visible.size() - self._on_screen.size()
            self.zoom.reveal(point + QPointF(-covered.width(), covered.height()))  # clear of the names
        super().point_at(point, by_keys)

    def escape(self) -> bool:
        return self.frame.example_filter is not None and self.filter_examples(None)

    def click(self, point: QPointF) -> None:
        spot = self.spot_at(point)
        if spot and spot.name == "matrix":
            self._select(*cell_at(spot.rect, point, self.frame.evaluation.confusion.shape))
        else:
            super().click(point)

    def _column_names_height(self, width: float, longest: float) -> float:
        """Return the room for the columns' names, which are turned upright if they are too long."""
        column = width / len(self._classes)
        if column >= _WIDE_COLUMN or all(fits(name, column - 3) for name in self._classes):
            return _LEVEL_NAMES
        return max(min(longest + 5, self.zoom.screen.height() / 3), _LEVEL_NAMES + 1)

    def _shades(self) -> Floats:
        """Return each cell's share of its row on the color scale: positive if right, negative if wrong."""
        counts = self.frame.evaluation.confusion
        classes = np.arange(len(counts))
        # The square root keeps a single mistake visible beside a full diagonal.
        shades = _DARKEST * np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        if len(counts) > _MOST_SEPARATE:
            shades = np.where(counts > 0, np.maximum(shades, _PALEST_MISTAKE), 0)
        is_right = self.frame.problem.coding.are_right(classes[None, :], classes[:, None])
        return np.asarray(np.where(is_right, shades, -shades))

    def _draw_as_picture(self, sketch: Sketch, matrix: QRectF) -> None:
        counts, shades = self.frame.evaluation.confusion, self._shades()
        sketch.image(matrix, scale.heatmap(shades, 1))
        size = matrix.size() / len(counts)
        # The lines lead the eye from a cell to its names.
        stride = self._stride(min(size.width(), size.height()), least_pitch=12)
        for index in range(stride, len(counts), stride):
            x, y = matrix.left() + index * size.width(), matrix.top() + index * size.height()
            sketch.line(QPointF(x, matrix.top()), QPointF(x, matrix.bottom()), theme.colors.card, 0.8)
            sketch.line(QPointF(matrix.left(), y), QPointF(matrix.right(), y), theme.colors.card, 0.8)
        for true, said in np.argwhere(counts).tolist():
            if (rect := self._rect_of(matrix, (true, said))).intersects(self._on_screen):
                color = scale.legible_on(scale.color(float(shades[true, said])))
                _draw_count(sketch, rect, counts[true, said], color)
        if size.height() < _NAMED_ROW:
            self._name_worst_mistakes(sketch, matrix, np.where(shades < 0, counts, 0))
        if cell := self._cell_pointed_at(matrix):
            rect, tint = self._rect_of(matrix, cell), theme.faded(theme.colors.text, 0.12)
            sketch.box(QRectF(matrix.left(), rect.top(), matrix.width(), rect.height()), tint)
            sketch.box(QRectF(rect.left(), matrix.top(), rect.width(), matrix.height()), tint)

        def about(point: QPointF) -> str:
            return self._about(*cell_at(matrix, point, counts.shape), point)

        self.spots.append(Spot("matrix", matrix, about))

    def _name_worst_mistakes(self, sketch: Sketch, matrix: QRectF, mistakes: NDArray[np.int64]) -> None:
        """Write beside the most frequent mistakes what they are, wherever that covers no other cell."""
        counts = self.frame.evaluation.confusion
        taken = [self._rect_of(matrix, (true, said)) for true, said in np.argwhere(counts).tolist()]
        for place in np.argsort(-mistakes, axis=None, kind="stable")[:_MOST_NAMED_MISTAKES].tolist():
            true, said = divmod(place, len(counts))
            if not mistakes[true, said]:
                return
            text = f"{mistakes[true, said]:,} × {self._classes[true]} as {self._classes[said]}"
            cell, width = self._rect_of(matrix, (true, said)), text_width(text, _SMALL_TEXT)
            top = min(max(cell.center().y() - 5, self._on_screen.top()), self._on_screen.bottom() - 10)
            lefts = (left for gap in (3, 20) for left in (cell.right() + gap, cell.left() - width - gap))
            for label in (QRectF(left, top, width, 10) for left in lefts):
                if self._on_screen.contains(label) and not any(map(label.intersects, taken)):
                    edge = label.left() if label.left() > cell.left() else label.right()
                    sketch.line(cell.center(), QPointF(edge, label.center().y()), theme.colors.negative, 0.6)
                    sketch.text(label, text, color=theme.colors.text, size=_SMALL_TEXT)
                    taken.append(label)
                    break

    def _draw_separate_cells(self, sketch: Sketch, matrix: QRectF) -> None:
        shades = self._shades()
        for (true, said), count in np.ndenumerate(self.frame.evaluation.confusion):
            rect, fill = self._rect_of(matrix, (true, said)), scale.color(float(shades[true, said]))
            gap = 1 if rect.height() >= 16 else 0.3
            sketch.box(rect.adjusted(gap, gap, -gap, -gap), fill, radius=3 * gap)
            ink = scale.legible_on(fill) if count else theme.colors.muted
            _draw_count(sketch, rect & self._on_screen, int(count), ink)
            about, select = partial(self._about, true, said), partial(self._select, true, said)
            self.spots.append(Spot((true, said), rect, about, select))

    def _draw_row_names(self, sketch: Sketch, matrix: QRectF, pointed_at: int | None) -> None:
        shown, left = self._on_screen, self.visible.left()
        pitch, width = matrix.height() / len(self._classes), shown.left() - left - _TITLE - 4
        size = 11 if pitch > 13 else _SMALL_TEXT
        for index, y in self._named(
            matrix.top(), pitch, (shown.top(), shown.bottom()), _NAMED_ROW, pointed_at
        ):
            color = theme.colors.accent if index == pointed_at else None
            name = shortened(self._classes[index], width, size)
            sketch.text(QRectF(left + _TITLE, y - 7, width, 14), name, RIGHT, color, size)
        sketch.upward_text(QRectF(left, shown.top(), _TITLE, shown.height()), "true", color=theme.colors.text)

    def _draw_column_names(self, sketch: Sketch, matrix: QRectF, pointed_at: int | None) -> None:
        shown, pitch = self._on_screen, matrix.width() / len(self._classes)
        title = QRectF(shown.left(), self.visible.bottom() - _TITLE, shown.width(), _TITLE)
        top, height = shown.bottom() + 2, title.top() - shown.bottom() - 2
        is_level, size = height < _LEVEL_NAMES - 1.5, 11 if pitch > 13 else _SMALL_TEXT
        for index, x in self._named(
            matrix.left(), pitch, (shown.left(), shown.right()), _NAMED_COLUMN, pointed_at
        ):
            color = theme.colors.accent if index == pointed_at else None
            name = shortened(self._classes[index], pitch - 1 if is_level else height, size)
            if is_level:
                sketch.text(QRectF(x - pitch / 2, top, pitch, height), name, CENTER, color, size)
            else:
                sketch.upward_text(QRectF(x - 7, top, 14, height), name, RIGHT, color, size)
        sketch.text(title, "said", color=theme.colors.text)

    def _named(
        self,
        start: float,
        pitch: float,
        ends: tuple[float, float],
        least_pitch: float,
        pointed_at: int | None,
    ) -> list[tuple[int, float]]:
        """Return the classes whose names have room along one axis, each with the place for its name.

        The class that is pointed at is always among them, and a name stays on the screen while its cell does.
        """
        stride, named = self._stride(pitch, least_pitch), []
        for index in range((pointed_at or 0) % stride, len(self._classes), stride):
            first, last = max(start + index * pitch, ends[0]), min(start + (index + 1) * pitch, ends[1])
            if last - first >= 0.9 * min(pitch, 14) and (pitch < 44 or last - first >= pitch / 3):
                named.append((index, (first + last) / 2))
        return named

    @staticmethod
    def _stride(pitch: float, least_pitch: float) -> int:
        """Return how many classes to step on by, for lines or names that are at least this far apart."""
        needed = math.ceil(least_pitch / pitch)
        return needed if needed <= 2 else 5 * math.ceil(needed / 5)

    def _cell_pointed_at(self, matrix: QRectF) -> Cell | None:
        if self.pointer is None or not self._on_screen.contains(self.pointer):
            return None
        return cell_at(matrix, self.pointer, self.frame.evaluation.confusion.shape)

    def _rect_of(self, matrix: QRectF, cell: Cell) -> QRectF:
        size: QSizeF = matrix.size() / len(self._classes)
        return QRectF(matrix.topLeft() + QPointF(cell[1] * size.width(), cell[0] * size.height()), size)

    def _about(self, true: int, said: int, _: QPointF) -> str:
        classes, counts = self._classes, self.frame.evaluation.confusion
        share = f"{counts[true, said]:,} of the {counts[true].sum():,} in this row"
        return f"said: {classes[said]}, true: {classes[true]}\n{share}"

    def _select(self, true: int, said: int) -> None:
        """List the examples of this cell, or all examples if those are listed already."""
        is_listed = self._filtered_cell == (true, said)
        self.filter_examples(None if is_listed else ExampleFilter.of_cell(self.frame.problem, true, said))


def _draw_count(sketch: Sketch, cell: QRectF, count: int, color: str) -> None:
    """Write the count in the largest size that fits, if any does."""
    for size, height in _COUNT_SIZES:
        if cell.height() >= height and text_width(str(count), size) <= cell.width() + 1:
            sketch.text(cell.adjusted(-1, 0, 1, 0), str(count), CENTER, color, size)
            return
