"""The network diagram, with the selected example running through it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.scaling import Floats
from mlpsim.data.words import counted
from mlpsim.experiment.backprop_steps import weight_edits
from mlpsim.experiment.backprop_steps.names import weight_name
from mlpsim.experiment.backprop_steps.notations import NOTATIONS
from mlpsim.experiment.dropout import last_dropped
from mlpsim.experiment.hidden_space.image_edits import described
from mlpsim.experiment.neurons.wiring import is_wired
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.icons import verdict_icon
from mlpsim.gui.numbers import number, pixel_text
from mlpsim.gui.views.drawing import hints, scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import ICON_ROOM, LEFT, Sketch, text_width
from mlpsim.gui.views.examples.fields import target_styles, target_text
from mlpsim.gui.views.network import layers
from mlpsim.gui.views.network.descriptions import about_unit, split_of
from mlpsim.gui.views.network.holes import draw_removed_key, removed_weights
from mlpsim.gui.views.network.inputs import input_groups
from mlpsim.gui.views.network.labels import FreeSpace
from mlpsim.gui.views.network.layout import LayerPlace, LayerShape, NetworkLayout, lay_out
from mlpsim.gui.views.network.links import DrawnLinks, link_limit, links_of, strongest_links
from mlpsim.gui.views.network.tiles import Tiles, cell_at, unit_tiles
from mlpsim.gui.views.network.weight_editing import WeightCanvas

_USUAL_HEIGHT = 340  # of the view; in a taller one the units may grow in proportion
_LEGEND_HEIGHT = 20


class NetworkView(WeightCanvas):
    options = ("weights",)
    placement: NetworkLayout
    _spotted_placement: NetworkLayout | None = None
    _unit_spots: dict[int, list[Spot]]  # by layer, and kept for as long as that placement is

    @property
    def can_edit(self) -> bool:
        return not is_wired(self.frame.run) and self.frame.run.method.views != "ensembles"

    def heading(self) -> tuple[str, str]:
        network = self.frame.evaluation.network
        hidden = "hidden unit" if len(network.layers) > 1 else "output"
        weights = counted(len(self.frame.problem.scaling.mean), "weight")
        if last_dropped(self.frame.evaluation):
            return "Network", "dark units were dropped for the last training example"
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
        self._tiles, self.placement = tiles, self._lay_out(tiles)
        if self.placement is not self._spotted_placement:
            self._spotted_placement, self._unit_spots = self.placement, {}
        places = self.placement.layers
        linked = range(1 if frame.kind == "image" else 0, len(network.layers))
        drawn = [strongest_links(network, layer, self.placement.gap_before(layer)) for layer in linked]
        partly_drawn = [layer for layer, links in zip(linked, drawn, strict=True) if not links.are_all]
        layers.draw_bands(sketch, self.placement, partly_drawn)
        layers.draw_layers(sketch, self.placement, frame.evaluation.model, NOTATIONS["delta"])
        if frame.kind == "image":
            self._draw_photo(sketch, places[0].cells[0])
        else:
            self._draw_inputs(sketch, places[0], tiles[0])
        for layer in range(len(network.layers)):
            self._draw_units(sketch, layer, places[layer + 1].cells, tiles[layer + 1])
        limit = link_limit(network, linked)
        self._draw_links(sketch, dict(zip(linked, drawn, strict=True)), limit)
        self._draw_answer(sketch, places[-1].cells, shows_values=tiles[-1] is not None)
        self._draw_picked_weight(sketch)
        self._draw_legends(sketch, tiles[1] if frame.kind == "image" else None, limit, bool(partly_drawn))
        self.draw_refusal(sketch)

    def escape(self) -> bool:
        if self.picked is None:
            return super().escape()
        self.picked = None
        return True

    def _lay_out(self, tiles: list[Tiles | None]) -> NetworkLayout:
        frame, model, area = self.frame, self.frame.evaluation.model, self.area
        growth = min(max(area.height() / _USUAL_HEIGHT, 1), 2.6)
        shapes = [self._shape(layer, each, growth) for layer, each in enumerate(tiles, start=-1)]
        input_names = 0.0
        if frame.kind != "image":
            input_names = layers.input_names_width(model, shapes[0], area.adjusted(0, 0, 0, -_LEGEND_HEIGHT))
        names = model.coding.classes or model.coding.output_names
        output_names = min(max(text_width(f"said: {name}", 13, True) for name in names) + 10 + ICON_ROOM, 170)
        if frame.problem.coding.numbers:  # their names are in small type
            output_names = min(max(map(text_width, model.coding.numbers)) + 10, 130)
        output_names = max(output_names, 88 if area.width() > 400 or shapes[-1].units == 1 else 60)
        if tiles[-1] is not None and frame.kind == "image":  # each output's value stands before its name
            output_names += text_width("−0.00  ", 13, True)
        output_names = min(output_names, 0.45 * area.width())
        room = area.adjusted(input_names + 1, 0, -output_names, -_LEGEND_HEIGHT)
        return lay_out(model.network, shapes, room)

    def _shape(self, layer: int, tiles: Tiles | None, growth: float) -> LayerShape:
        """Return how a layer is drawn. The inputs are layer −1."""
        model, image_size = self.frame.evaluation.model, self.frame.problem.dataset.image_size
        if image_size and layer < 0:
            return LayerShape(1, 120 * growth, aspect=image_size[0] / image_size[1])
        circles = layers.circles(model, layer, 35 * growth**0.5)
        if tiles is None:
            return circles
        if tiles.are_weights:
            largest = 120 * growth
            return circles._replace(
                largest=largest,
                aspect=tiles.aspect,
                least_in_column=36,
                least_under_name=largest,
                widest_block=1.3,
            )
        largest = (42 if layer < 0 else 64) * growth
        responses = circles._replace(largest=largest, least_under_name=40, widest_block=0.55)
        if tiles.values.shape[1] == 1:  # the response to one input can be read in a thin strip
            return responses._replace(least_in_column=4, least_width=44 * growth)
        return responses._replace(least_in_column=9)

    def _unit_under_pointer(self) -> Unit | None:
        spot = None if self.is_dragging else self.spot_at(self.pointer)
        return spot.name if spot and isinstance(spot.name, Unit) else None

    def _draw_links(self, sketch: Sketch, drawn: dict[int, DrawnLinks], limit: float) -> None:
        """Draw each layer's links, and in front of them the picked one and those of the hovered unit."""
        network, focus = self.frame.evaluation.network, self._unit_under_pointer()
        in_front = links_of(network, focus) if focus else []
        if self.picked and not weight_edits.is_bias(network, self.picked):
            in_front = [*in_front, self.picked]
        in_front = [at for at in in_front if at.layer in drawn]
        lines = {at: self.placement.link(network, at) for links in drawn.values() for at in links.weights}
        for at in in_front:
            lines.pop(at, None)
            lines[at] = self.placement.link(network, at, to_units=True)
        self.links = {at: line for at, line in lines.items() if not weight_edits.is_cut(network, at)}
        emphasized = set(in_front)
        for at, line in self.links.items():
            weight = float(network.layers[at.layer].weights[at.unit, at.source])
            share = min(abs(weight) / limit, 1)
            widest = _widest_link(drawn[at.layer])
            if at == self.picked:
                sketch.line(line.p1(), line.p2(), theme.faded(theme.colors.accent, 0.2), 9)
            opacity = 0.18 + 0.82 * share
            if focus and at not in emphasized:
                opacity, widest = 0.1, 1
            color = theme.faded(scale.sign_color(weight) if weight else theme.colors.muted, opacity)
            sketch.line(line.p1(), line.p2(), color, max(widest * share, 0.8), dashed=weight < 0)

    def _draw_picked_weight(self, sketch: Sketch) -> None:
        """Write the picked weight's name and value on its link, or beside its unit if it has no link."""
        at = self.picked
        if at is None:
            return
        text = f"{weight_name(self.frame.evaluation.model, at)}  {self.weight_text(at)}"
        unit = self.placement.cell(Unit(at.layer, at.unit))
        near = self.links[at].center() if at in self.links else unit.center()
        space = FreeSpace(self.area.adjusted(0, 0, 0, -_LEGEND_HEIGHT), [unit])
        if rect := space.nearest(text, near):
            self.draw_weight_label(sketch, at, rect, text)

    def _draw_photo(self, sketch: Sketch, rect: QRectF) -> None:
        frame, dataset = self.frame, self.frame.problem.dataset
        assert dataset.image_size
        pixels = frame.inputs.reshape(dataset.image_shape)
        layers.draw_photo_lines(sketch, self.placement)
        sketch.image(rect, scale.photo(pixels, dataset.image_size))
        rows = np.flatnonzero(frame.problem.split == frame.problem.split[frame.example])
        position = np.searchsorted(rows, frame.example) + 1
        place = f"{split_of(frame, frame.example)} {position:,} of {len(rows):,}"
        lines = [place] if text_width(place) < rect.width() else place.split(" ", 1)
        if rect.bottom() + 5 + 13 * len(lines) > self.area.bottom() - 13:  # where the legends begin
            lines = lines[1:]
        if frame.probe:
            sketch.ring(rect)
            above = QRectF(rect.left() - 3, rect.top() - 19, rect.width() + 6, 14)
            sketch.text(above, "altered", color=theme.colors.accent, bold=True)
        for index, line in enumerate(lines):
            width = max(rect.width() + 6, text_width(line))  # under a small photo, it extends to the right
            left = max(rect.center().x() - width / 2, 0)
            sketch.text(QRectF(left, rect.bottom() + 5 + 13 * index, width, 14), line)

        def about(point: QPointF) -> str:
            row, column = cell_at(rect, point, pixels.shape)
            pixel = f"row {row + 1} column {column + 1}: {pixel_text(pixels[row, column])}"
            altered = f" ({described(frame.probe)}; reset it under Inside, Explain)" if frame.probe else ""
            return f"{dataset.names[frame.example]}{altered}\n{pixel}"

        self.spots.append(Spot("photo", rect, about))

    def _draw_inputs(self, sketch: Sketch, place: LayerPlace, tiles: Tiles | None) -> None:
        names, values = self.frame.evaluation.model.source_names(0), self.frame.values[0]
        groups = input_groups(self.frame)

        def about(index: int, _: QPointF) -> str:
            group = next(group for group in groups if index in group.inputs)
            if not (self.frame.problem.dataset.table and group.value):
                return f"{names[index]} = {number(values[index])}"
            return f"{group.name} is {group.value[:60]}\ninput “{names[index]}”: {number(values[index])}"

        _draw_cells(sketch, place.cells, values, tiles)
        for index, rect in enumerate(place.cells):
            self.spots.append(Spot(Unit(-1, index), rect, partial(about, index)))
        layers.name_inputs(sketch, self.frame, place, highlight_category=True)

    def _draw_units(self, sketch: Sketch, layer: int, cells: list[QRectF], tiles: Tiles | None) -> None:
        _draw_cells(sketch, cells, self.frame.values[layer + 1], tiles)
        if dropped := last_dropped(self.frame.evaluation):
            layers.darken(sketch, cells, dropped[layer], are_round=tiles is None)
        if layer not in self._unit_spots:
            self._unit_spots[layer] = [self._spot_of(Unit(layer, index)) for index in range(len(cells))]
        self.spots += self._unit_spots[layer]

    def _spot_of(self, unit: Unit) -> Spot:
        rect = self.placement.cell(unit)
        return Spot(unit, rect, partial(self._about_unit, unit, rect), partial(self.select_unit, unit))

    def _about_unit(self, unit: Unit, rect: QRectF, point: QPointF) -> str:
        text, tiles = about_unit(self.frame, unit), self._tiles[unit.layer + 1]
        dropped = last_dropped(self.frame.evaluation)
        if dropped and dropped[unit.layer][unit.number]:
            text += "\nDropped for the last training example. The answers on show use every unit."
        return f"{text}\n{tiles.about(unit.number, rect, point)}" if tiles else text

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
        left = max(cell.right() for cell in cells) + 8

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

    def _draw_legends(
        self, sketch: Sketch, pictures: Tiles | None, limit: float, has_more_links: bool
    ) -> None:
        end = QPointF(self.area.right() - 2, self.area.bottom() - 8)
        legends = [("links", limit, False)] if self.links else []
        if pictures:
            legends.append(("pictures", pictures.limit, pictures.in_color))
        length = 70 if self.area.width() > 220 * len(legends) else 26
        for title, largest, in_color in legends:
            end.setX(sketch.legend(end, title, largest, length, in_color) - 14)
        if pictures and pictures.holes is not None and end.x() > 70:
            end.setX(draw_removed_key(sketch, end) - 14)
        notes = []
        if self.picked:
            notes = [hints.as_shown("drag it, or type a number and press Enter")]
        elif has_more_links:
            notes = [
                hints.as_shown("strongest links only; point at a unit"),
                "strongest links only",
                "strongest",
            ]
        elif self.links and self.can_edit and "edit-weight" not in self.frame.locked:
            notes = [hints.as_shown("drag a link to change its weight"), hints.as_shown("drag a link")]
        if note := next((note for note in notes if text_width(note) <= end.x()), ""):
            sketch.text(QRectF(0, end.y() - 7, end.x(), 14), note, LEFT)


def _draw_cells(sketch: Sketch, cells: list[QRectF], values: Floats, tiles: Tiles | None) -> None:
    if tiles:
        tiles.draw_all(sketch, cells)
    else:
        layers.draw_circles(sketch, cells, values)


def _widest_link(links: DrawnLinks) -> float:
    """Return the width of a layer's strongest link. The more links there are, the thinner they get."""
    if not links.are_all:
        return 1.6
    return min(max(70 / max(len(links.weights), 1), 2), 4.5)


def _in_one_column(cells: list[QRectF]) -> bool:
    return all(cell.left() == cells[0].left() for cell in cells[:2]) and cells[0].height() >= 10
