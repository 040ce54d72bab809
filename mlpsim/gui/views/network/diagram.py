"""The network diagram, with the selected example running through it."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.hidden_space.image_edits import described
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.icons import verdict_icon
from mlpsim.gui.numbers import number, pixel_text
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import ICON_ROOM, LEFT, RIGHT, Sketch, text_width
from mlpsim.gui.views.examples.fields import target_styles, target_text
from mlpsim.gui.views.network.descriptions import about_unit, split_of
from mlpsim.gui.views.network.holes import draw_removed_key, removed_weights
from mlpsim.gui.views.network.inputs import draw_input_names, input_groups
from mlpsim.gui.views.network.links import Links
from mlpsim.gui.views.network.tiles import TileGrid, Tiles, cell_at, unit_tiles

_CIRCLE = 35
_LEAST_INPUT = 4  # named inputs stay in one column down to this pitch


class NetworkView(Canvas):
    options = ("weights",)
    links: Sequence[Links] = ()

    def heading(self) -> tuple[str, str]:
        network = self.frame.evaluation.network
        hidden = "hidden unit" if len(network.layers) > 1 else "output"
        weights = counted(len(self.frame.problem.scaling.mean), "weight")
        captions = {
            "image": f"each {hidden} is drawn as its {weights}",
            "plane": "each unit shows its response",
            "named": "each unit shows its output for one example",
        }
        if removed := sum(int(removed_weights(layer).sum()) for layer in network.layers):
            return "Network", f"{counted(removed, 'weight')} removed; {captions[self.frame.kind]}"
        return "Network", captions[self.frame.kind]

    def draw(self, sketch: Sketch) -> None:
        frame, network = self.frame, self.frame.evaluation.network
        tiles = unit_tiles(frame)
        if frame.kind == "image" and len(network.layers) > 1:
            tiles[-1] = None
        cells = self._lay_out(tiles)
        linked = range(1 if frame.kind == "image" else 0, len(network.layers))
        limit = max((float(np.abs(network.weights[i][:, :-1]).max()) for i in linked), default=0) or 1.0
        focus = self._unit_under_pointer(cells)
        self.links = [Links.into(i, network.layers[i], cells[i], cells[i + 1], focus) for i in linked]
        for links in self.links:
            links.draw(sketch, limit)
        if frame.kind == "image":
            self._draw_photo(sketch, cells[0][0], cells[1])
        else:
            self._draw_inputs(sketch, cells[0], tiles[0])
        for layer in range(len(network.layers)):
            self._draw_layer(sketch, layer, cells[layer + 1], tiles[layer + 1])
        self._draw_answer(sketch, cells[-1], shows_values=tiles[-1] is not None)
        self._draw_legends(sketch, tiles[1] if frame.kind == "image" else None, limit)

    def about(self, point: QPointF) -> str:
        if self.spot_at(point):
            return super().about(point)
        model = self.frame.evaluation.model
        for links in self.links:
            if (link := links.nearest(point)) is not None:
                source = model.source_names(links.layer)[links.sources[link]]
                unit = model.unit_names(links.layer)[links.units[link]]
                return f"{source} → {unit}: weight {number(links.weights[link])}"
        return ""

    def _lay_out(self, tiles: list[Tiles | None]) -> list[list[QRectF]]:
        """Return the rectangles of the inputs, and then of each layer's units."""
        frame, model, sizes = self.frame, self.frame.evaluation.model, self.frame.evaluation.network.sizes
        image_size = frame.problem.dataset.image_size
        stacked = frame.kind == "named" and (self.area.height() - 28) / sizes[0] >= _LEAST_INPUT
        input_names = 0.0
        if stacked or frame.kind == "plane":
            input_names = min(max(map(text_width, model.source_names(0))) + 8, 0.33 * self.area.width(), 170)
        names = model.coding.classes or model.coding.output_names
        output_names = min(max(text_width(f"said: {name}", 13, True) for name in names) + 10 + ICON_ROOM, 170)
        if frame.problem.coding.numbers:  # their names are in small type
            output_names = min(max(map(text_width, model.coding.numbers)) + 10, 130)
        output_names = max(output_names, 88 if self.area.width() > 400 or sizes[-1] == 1 else 60)
        if tiles[-1] is not None and image_size:  # each output's value stands before its name
            output_names += text_width("−0.00  ", 13, True)
        room = self.area.adjusted(input_names + 3, 4, -output_names, -24)
        for_cells = room.width() * (0.76 if max(sizes[1:]) > 12 else 0.64)
        counts = [1, *sizes[1:]] if image_size else sizes
        needs = [(3.2 if tile else 0.45) * count**0.4 for tile, count in zip(tiles, counts, strict=True)]
        if image_size:
            needs[0] = max(5.2, 0.22 * sum(needs[1:]))
        grids = []
        for place, (picture, count) in enumerate(zip(tiles, counts, strict=True)):
            aspect, largest = 1.0, _CIRCLE
            if image_size and (picture or not place):
                aspect, largest = image_size[0] / image_size[1], 120
            elif picture:
                largest = 64 if place else 42
            width = max(for_cells * needs[place] / sum(needs), min(_CIRCLE * 1.09, for_cells / len(sizes)))
            grids.append(TileGrid.fitting(count, aspect, width, room.height(), largest))
        if stacked and grids[0].rows < sizes[0]:
            pitch = room.height() / sizes[0]
            grids[0] = TileGrid(sizes[0], sizes[0], 0.91 * pitch, 0.91 * pitch, pitch)
        gap = (room.width() - sum(grid.span for grid in grids)) / (len(grids) - 1)
        # The photo's lines say little, so its gap is the narrower one.
        gaps = [gap] * len(grids)
        if image_size and len(grids) > 2:
            gaps = [0.65 * gap, *[gap + 0.35 * gap / (len(grids) - 2)] * len(grids)]
        cells, left = [], room.left()
        for grid, after in zip(grids, gaps, strict=False):
            cells.append(grid.cells(left, room.center().y()))
            left += grid.span + after
        return cells

    def _unit_under_pointer(self, cells: list[list[QRectF]]) -> Unit | None:
        if self.pointer is None:
            return None
        for place in range(1 if self.frame.kind == "image" else 0, len(cells)):
            for index, rect in enumerate(cells[place]):
                if rect.contains(self.pointer):
                    return Unit(place - 1, index)
        return None

    def _draw_photo(self, sketch: Sketch, rect: QRectF, fed: list[QRectF]) -> None:
        frame, dataset = self.frame, self.frame.problem.dataset
        assert dataset.image_size
        pixels = frame.inputs.reshape(dataset.image_shape)
        start, left = QPointF(rect.right(), rect.center().y()), fed[0].left()
        width = 2 if len(fed) < 9 else 1
        for cell in takewhile(lambda cell: cell.left() == left, fed):
            sketch.line(start, QPointF(left, cell.center().y()), theme.colors.border, width)
        sketch.image(rect, scale.photo(pixels, dataset.image_size))
        rows = np.flatnonzero(frame.problem.split == frame.problem.split[frame.example])
        position = np.searchsorted(rows, frame.example) + 1
        place = f"{split_of(frame, frame.example)} {position:,} of {len(rows):,}"
        lines = [place] if text_width(place) < rect.width() else place.split(" ", 1)
        if frame.probe:
            sketch.ring(rect)
            above = QRectF(rect.left() - 3, rect.top() - 19, rect.width() + 6, 14)
            sketch.text(above, "altered", color=theme.colors.accent, bold=True)
        for index, line in enumerate(lines):
            sketch.text(QRectF(rect.left() - 3, rect.bottom() + 5 + 13 * index, rect.width() + 6, 14), line)

        def about(point: QPointF) -> str:
            row, column = cell_at(rect, point, pixels.shape)
            pixel = f"row {row + 1} column {column + 1}: {pixel_text(pixels[row, column])}"
            altered = f" ({described(frame.probe)}; reset it under Inside, Explain)" if frame.probe else ""
            return f"{dataset.names[frame.example]}{altered}\n{pixel}"

        self.spots.append(Spot("photo", rect, about))

    def _draw_inputs(self, sketch: Sketch, cells: list[QRectF], tiles: Tiles | None) -> None:
        names, values = self.frame.evaluation.model.source_names(0), self.frame.values[0]
        limit, groups = max(float(np.abs(values).max()), 1), input_groups(self.frame)

        def about(index: int, _: QPointF) -> str:
            group = next(group for group in groups if index in group.inputs)
            if not (self.frame.problem.dataset.table and group.value):
                return f"{names[index]} = {number(values[index])}"
            return f"{group.name} is {group.value[:60]}\ninput “{names[index]}”: {number(values[index])}"

        for index, rect in enumerate(cells):
            if tiles:
                tiles.draw(sketch, index, rect)
            else:
                sketch.unit(rect, values[index], limit)
            self.spots.append(Spot(Unit(-1, index), rect, partial(about, index)))
        first, last = cells[0], cells[-1]
        if first.left() == last.left():
            pitch = cells[1].top() - first.top() if len(cells) > 1 else first.height()
            room = QRectF(0, first.center().y() - pitch / 2, first.left() - 5, pitch * len(cells))
            draw_input_names(sketch, self.frame, room, highlight_category=True)

    def _draw_layer(self, sketch: Sketch, layer: int, cells: list[QRectF], tiles: Tiles | None) -> None:
        frame, values = self.frame, self.frame.values[layer + 1]
        names, limit = frame.evaluation.model.unit_names(layer), max(float(np.abs(values).max()), 1)
        named = tiles and layer < len(frame.values) - 2 and _in_one_column(cells) and cells[0].height() >= 30

        def about(index: int, point: QPointF) -> str:
            text = about_unit(frame, Unit(layer, index))
            return f"{text}\n{tiles.about(index, cells[index], point)}" if tiles else text

        if tiles:
            tiles.draw_all(sketch, cells)
        for index, rect in enumerate(cells):
            if not tiles:
                sketch.unit(rect, values[index], limit)
            if named:
                sketch.text(QRectF(rect.left() - 44, rect.top() - 1, 40, 13), names[index], RIGHT)
            unit = Unit(layer, index)
            self.spots.append(Spot(unit, rect, partial(about, index), partial(self.select_unit, unit)))

    def _draw_answer(self, sketch: Sketch, cells: list[QRectF], shows_values: bool) -> None:
        """Write the outputs' names, with “said” before the one that wins and “true” before a missed one."""
        frame, coding = self.frame, self.frame.problem.coding
        outputs = frame.values[-1]
        answer, truth = coding.answers(outputs[None])[0], frame.problem.truth[frame.example]
        icon, color = None, theme.colors.text
        if coding.classes and frame.probe:  # the example was changed, so its label may no longer be true
            truth = answer
        elif coding.classes:
            is_right = bool(coding.are_right(answer, truth))
            icon, color = verdict_icon(is_right), color if is_right else theme.colors.wrong
        left = cells[-1].right() + 8

        def write(middle: float, text: str, color: str, size: float, bold: bool = False) -> None:
            """Write a line. The answer is the one in bold, and has the icon before it."""
            line = QRectF(left, middle - 8, self.area.right() - left, 16)
            sketch.text(line, text, LEFT, color, size, bold, icon if bold else None)

        if coding.numbers:
            styles = target_styles(frame.problem, exact=False)
            roomy = cells[1].top() - cells[0].top() >= 44
            for index, rect in enumerate(cells if _in_one_column(cells) else ()):
                middle, name, said = rect.center().y(), coding.numbers[index], styles[index](answer[index])
                if roomy:
                    write(middle - 14, name, theme.colors.muted, 11)
                    write(middle, said, color, 13, bold=True)
                    write(middle + 14, f"true {styles[index](truth[index])}", theme.colors.muted, 11)
                else:
                    write(middle, f"{said}  {name}", color, 11)
            return
        if len(cells) > 1 and _in_one_column(cells):
            size = 13 if cells[0].height() > 20 else 11
            for index, (name, rect) in enumerate(zip(coding.output_names, cells, strict=True)):
                text = {truth: f"true: {name}", answer: f"said: {name}"}.get(index, name)
                if shows_values and frame.kind == "image":
                    text = f"{number(outputs[index], 2)}  {text}"
                is_answer = index == answer
                write(rect.center().y(), text, color if is_answer else theme.colors.text, size, is_answer)
            return
        middle = (cells[0].top() + max(cell.bottom() for cell in cells)) / 2
        write(middle - 17, coding.target, theme.colors.muted, 11)
        said = target_text(frame.problem, answer)
        write(middle, f"said: {said}" if coding.classes else said, color, 13, True)
        if answer != truth:
            write(middle + 17, f"true: {target_text(frame.problem, truth)}", theme.colors.muted, 11)

    def _draw_legends(self, sketch: Sketch, pictures: Tiles | None, link_limit: float) -> None:
        end = QPointF(self.area.right() - 2, self.area.bottom() - 8)
        legends = [("links", link_limit, False)] if self.links else []
        if pictures:
            legends.append(("pictures", pictures.limit, pictures.in_color))
        length = 70 if self.area.width() > 220 * len(legends) else 26
        for title, limit, in_color in legends:
            end.setX(sketch.legend(end, title, limit, length, in_color) - 14)
        if pictures and pictures.holes is not None and end.x() > 70:
            end.setX(draw_removed_key(sketch, end) - 14)
        if not all(links.complete for links in self.links):
            hints = ("strongest links only; point at a unit", "strongest links only", "strongest")
            hint = next((hint for hint in hints if text_width(hint) <= end.x()), "")
            sketch.text(QRectF(0, end.y() - 7, max(end.x(), 0), 14), hint, LEFT)


def _in_one_column(cells: list[QRectF]) -> bool:
    return cells[0].left() == cells[-1].left() and cells[0].height() >= 10
