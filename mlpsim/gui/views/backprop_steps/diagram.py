"""One example in the network. What the current stage computes is highlighted."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from mlpsim.experiment.backprop_steps import current_stage, weight_edits
from mlpsim.experiment.backprop_steps.formula_lines import figure
from mlpsim.experiment.backprop_steps.names import source_unit
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.backprop_steps.labels import Label, LabelPlacer
from mlpsim.gui.views.backprop_steps.steps_canvas import StepsCanvas, stage_of
from mlpsim.gui.views.drawing import hints, scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, Sketch, first_that_fits, square, text_width
from mlpsim.gui.views.network import layers
from mlpsim.gui.views.network.descriptions import SPLIT_NAMES
from mlpsim.gui.views.network.layout import LayerShape, NetworkLayout, lay_out
from mlpsim.gui.views.network.links import link_limit, links_of, strongest_links
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.gui.views.network.weight_editing import WeightCanvas

_STAGE_KEYS: dict[int, int] = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
_LEGEND_HEIGHT = 18
_LINE = 13  # from one line of an output's words to the next
_FEW_LIT = 8  # more lit links than this get no glow or arrows, which would merge


class StepsView(StepsCanvas, WeightCanvas):
    options = ("weights",)
    placement: NetworkLayout
    _clicked = QPointF()

    def heading(self) -> tuple[str, str]:
        current = self.current
        place = np.searchsorted(current.run.problem.parts[current.split].rows, current.row) + 1
        example = f"{SPLIT_NAMES[current.split]} example {place:,}"
        if current.probe:
            example += ", altered"
        if current.trace.kept is not None:
            example += "; dark units are dropped"
        return current.stage.title(len(current.network.layers)), example

    def selected_weight(self, frame: Frame) -> Weight:
        return stage_of(frame).weight

    def choose(self, at: Weight) -> None:
        super().choose(at)
        self.edit(lambda workspace: current_stage.select(workspace, Unit(at.layer, at.unit), at.source))

    def about_weight(self, at: Weight) -> str:
        return f"{self.current.notation.weight_label(self.current.network, at)}, {super().about_weight(at)}"

    def click(self, point: QPointF) -> None:
        self._clicked = point
        super().click(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STAGE_KEYS and not self.typing:
            self.edit(partial(current_stage.move_stage, by=_STAGE_KEYS[event.key()]))
        else:
            super().keyPressEvent(event)

    def draw(self, sketch: Sketch) -> None:
        current, network = self.current, self.current.network
        room = self.area.adjusted(0, 0, 0, -_LEGEND_HEIGHT)
        self.placement = self._lay_out(room)
        layers.draw_bands(sketch, self.placement, self._choose_links())
        layers.draw_layers(sketch, self.placement, current.evaluation.model, current.notation)
        if self._has_photo:
            self._draw_photo(sketch, self.placement.layers[0].cells[0])
        else:
            self._draw_inputs(sketch)
        # Links run over a block to reach a unit in it, and under the units of a column that they skip.
        places = list(enumerate(self.placement.layers[1:]))
        self._tint_stage_layer(sketch)
        for layer in (layer for layer, place in places if place.is_block):
            self._draw_units(sketch, layer)
        lit = [at for at in self.links if self._is_highlighted(at)]
        limit = link_limit(network, range(len(network.layers)))
        for at in sorted(self.links, key=self._is_highlighted):
            self._draw_link(sketch, at, limit, len(lit))
        for layer in (layer for layer, place in places if not place.is_block):
            self._draw_units(sketch, layer)
        self._write_beside_outputs(sketch)
        self._draw_labels(sketch, room, lit)
        self._draw_footer(sketch, limit)
        self.draw_refusal(sketch)

    @property
    def _has_photo(self) -> bool:
        """Whether a picture stands for the inputs. It does not if they are its principal components."""
        problem = self.current.run.problem
        return bool(problem.dataset.image_size) and problem.scaling.axes is None

    def _lay_out(self, room: QRectF) -> NetworkLayout:
        model, size = self.current.evaluation.model, self.current.run.problem.dataset.image_size
        growth = min(max(room.height() / 340, 1), 2.6)
        inputs, *shapes = (
            layers.circles(model, layer, 34 * growth**0.5) for layer in range(-1, len(model.network.layers))
        )
        shapes = [shape._replace(label_height=31) for shape in shapes]  # for a name above and a bias below
        if size and self._has_photo:
            inputs, left = LayerShape(1, 110 * growth, aspect=size[0] / size[1]), 0.0
        else:
            left = layers.input_names_width(model, inputs, room)
        right = text_width("y = −0.0825") + 5
        if shapes[-1].units * 3 * _LINE > room.height() - 25:  # each output's words share one line
            right = min(2 * right, 0.3 * room.width())
        return lay_out(model.network, [inputs, *shapes], room.adjusted(left + 1, 0, -right, 0))

    def _choose_links(self) -> list[int]:
        """Fill `links`, and return the layers that have more links than are drawn."""
        current, network = self.current, self.current.network
        chosen, partly_drawn = [], []
        for index, layer in enumerate(network.layers):
            if self._has_photo and layer.first_source < network.inputs:
                # Of the pixels only the selected one has links.
                sources = [self._pixel, *range(network.inputs, layer.fan_in)]
                if layer.units <= _FEW_LIT:
                    chosen += [
                        Weight(index, unit, source) for unit in range(layer.units) for source in sources
                    ]
                are_all = False
            else:
                weights, are_all = strongest_links(network, index, self.placement.gap_before(index))
                chosen += weights
            if not are_all and network.is_layered:
                partly_drawn.append(index)
        self.links = {at: self._line(at, to_units=False) for at in chosen}
        in_use = [at for at in links_of(network, current.unit) if self._is_highlighted(at)]
        if self._has_photo and network.layers[current.unit.layer].first_source == 0:
            in_use.append(Weight(*current.unit, self._pixel))
        for at in (*in_use, current.weight):
            if not weight_edits.is_bias(network, at) and self._has_line(at):
                self.links[at] = self._line(at, to_units=at == current.weight)
        return partly_drawn

    @property
    def _pixel(self) -> int:
        """The input whose links are drawn from the picture: the selected weight's, or the middle one."""
        network, at = self.current.network, self.current.weight
        if not weight_edits.is_bias(network, at) and (source := source_unit(network, at)).layer < 0:
            return source.number
        rows, columns = self.current.run.problem.dataset.input_grid
        return rows // 2 * columns + columns // 2

    def _pixel_cell(self) -> QRectF:
        dataset, photo = self.current.run.problem.dataset, self.placement.layers[0].cells[0]
        assert dataset.image_size
        side = photo.width() / dataset.image_size[0]
        row, column = divmod(self._pixel // dataset.channels, dataset.image_size[0])
        return square(photo.topLeft() + QPointF(column + 0.5, row + 0.5) * side, max(side, 5))

    def _has_line(self, at: Weight) -> bool:
        source = source_unit(self.current.network, at)
        return not self._has_photo or source.layer >= 0 or source.number == self._pixel

    def _line(self, at: Weight, to_units: bool) -> QLineF:
        network = self.current.network
        if self._has_photo and source_unit(network, at).layer < 0:
            end = self.placement.layers[at.layer + 1].port(at.unit, leaving=False, at_unit=to_units)
            return QLineF(self._pixel_cell().center(), end)
        return self.placement.link(network, at, to_units)

    def _is_highlighted(self, at: Weight) -> bool:
        """Return whether the formulas on show use this link."""
        current, kind = self.current, self.current.stage.kind
        if kind == "forward":
            return (at.layer, at.unit) == current.unit
        if kind == "delta":
            source = current.network.layers[at.layer].first_source + at.source
            return source == current.trace.place(*current.unit)
        return kind == "update" and at == current.weight

    def _draw_link(self, sketch: Sketch, at: Weight, limit: float, lit_count: int) -> None:
        line, weight, lit = self.links[at], self.current.trace.weight(at), self._is_highlighted(at)
        stands_out = lit and (lit_count <= _FEW_LIT or at == self.current.weight)
        if stands_out:
            sketch.line(line.p1(), line.p2(), theme.faded(theme.colors.accent, 0.2), 9)
        if weight_edits.is_cut(self.current.network, at):
            sketch.line(line.p1(), line.pointAt(0.2), theme.colors.border)
            sketch.line(line.pointAt(0.8), line.p2(), theme.colors.border)
            return
        color = scale.sign_color(weight) if weight else theme.colors.muted
        few, share = len(self.links) <= 40, abs(weight) / limit
        opacity = 0.4 if few else 0.15 + 0.25 * share
        shade = color if lit else theme.flattened(theme.faded(color, opacity))
        width = 1 + 2.5 * share if stands_out or few else 1  # thin plain lines draw many times faster
        sketch.line(line.p1(), line.p2(), shade, width, dashed=weight < 0 and (lit or few))
        if stands_out and self.current.stage.kind != "update":
            way = line if self.current.stage.kind == "forward" else QLineF(line.p2(), line.p1())
            tip = way.pointAt(max(1 - 12 / max(way.length(), 1), 0.5))
            left, right = (QLineF.fromPolar(8, way.angle() + turn).p2() + tip for turn in (150, 210))
            sketch.polyline([left, tip, right], theme.colors.text)

    def _draw_photo(self, sketch: Sketch, rect: QRectF) -> None:
        current, dataset = self.current, self.frame.problem.dataset
        assert dataset.image_size
        shape = dataset.input_grid
        pixels = current.probe.inputs if current.probe else dataset.inputs[current.row]
        sketch.image(rect, scale.photo(pixels, dataset.image_size))
        sketch.ring(self._pixel_cell(), 1)
        hint = first_that_fits([hints.as_shown("click a pixel")], rect.width())
        sketch.text(QRectF(rect.left(), rect.bottom() + 3, rect.width(), 14), hint)

        def under(point: QPointF) -> Weight:
            row, column = cell_at(rect, point, shape)
            reads_pixels = current.network.layers[current.weight.layer].first_source == 0
            fed = current.weight if reads_pixels else Weight(0, 0, 0)
            return fed._replace(source=row * shape[1] + column)

        def about(point: QPointF) -> str:
            return self.about_weight(under(point))

        self.spots.append(Spot("photo", rect, about, lambda: self.choose(under(self._clicked))))

    def _draw_inputs(self, sketch: Sketch) -> None:
        inputs, names = self.current.trace.inputs, self.current.evaluation.model.scaled_names
        layers.draw_circles(sketch, self.placement.layers[0].cells, inputs)
        for index, rect in enumerate(self.placement.layers[0].cells):
            about = f"{names[index]}, as the network gets it: {figure(inputs[index])}"
            self.spots.append(Spot(Unit(-1, index), rect, about))
        layers.name_inputs(sketch, self.frame, self.placement.layers[0])

    def _tint_stage_layer(self, sketch: Sketch) -> None:
        if self.current.stage.kind != "update":
            panel = self.placement.layers[self.current.stage.layer + 1].panel
            sketch.box(panel, theme.faded(theme.colors.accent, 0.13), radius=min(7, panel.width() / 2))

    def _draw_units(self, sketch: Sketch, layer: int) -> None:
        current, stage, colors = self.current, self.current.stage, theme.colors
        place, values = self.placement.layers[layer + 1], current.trace.values[current.network.places[layer]]
        reached = stage.kind != "forward" or layer <= stage.layer
        on = [
            index
            for index in range(len(values))
            if not weight_edits.is_off(current.network, Unit(layer, index))
        ]
        if reached and on:
            layers.draw_circles(sketch, [place.cells[index] for index in on], values[on])
        for index, rect in enumerate(place.cells):
            unit = Unit(layer, index)
            is_off = weight_edits.is_off(current.network, unit)
            if is_off or not reached:
                sketch.box(rect, colors.card, colors.muted, rect.width() / 2, 0.8)
                if rect.width() >= 18:
                    sketch.text(rect.adjusted(-2, 0, 2, 0), "off" if is_off else "?")
            select = partial(self.edit, partial(current_stage.select, unit=unit))
            self.spots.append(Spot(unit, rect, partial(self._about_unit, unit), select))
        layers.darken(sketch, place.cells, current.trace.dropped(layer))
        if layer == current.unit.layer and stage.kind != "error":
            cell = place.cells[current.unit.number]
            sketch.ring(cell, cell.width())

    def _shows_deltas(self, layer: int) -> bool:
        stage = self.current.stage
        return stage.kind == "update" or (stage.kind == "delta" and layer >= stage.layer)

    def _write_beside_outputs(self, sketch: Sketch) -> None:
        """Write each output's name, target and delta. Of very many outputs, only one is described."""
        current, colors, place = self.current, theme.colors, self.placement.layers[-1]
        layer, left = len(current.network.layers) - 1, place.panel.right() + 3
        numbers, is_crowded = list(range(len(place.cells))), place.is_block or place.pitch < _LINE - 1
        if is_crowded:
            numbers = [
                current.unit.number if current.unit.layer == layer else int(current.trace.targets.argmax())
            ]
        for index in numbers:
            target = f"{current.notation.target} = {figure(current.trace.targets[index], 3)}"
            words = [(current.unit_name(layer, index), colors.text), (target, colors.muted)]
            if self._shows_deltas(layer):
                words.append((self._delta_text(Unit(layer, index)), colors.accent))
            middle, width = place.cells[index].center().y(), self.area.right() - left
            if is_crowded or place.pitch >= 3 * _LINE:
                top = max(middle - _LINE * len(words) / 2 - 5, place.panel.top())
                rects = [QRectF(left, top + _LINE * row, width, _LINE - 1) for row in range(len(words))]
            else:
                words = [words[0], words[-1]]
                rects = [QRectF(left + side * width / 2, middle - 5, width / 2 - 1, 10) for side in (0, 1)]
            for rect, (text, color) in zip(rects, words, strict=True):
                sketch.text(rect, text, LEFT, color)

    def _draw_labels(self, sketch: Sketch, room: QRectF, lit: list[Weight]) -> None:
        placer = LabelPlacer(self.current, self.placement, room)
        with_deltas = [
            Unit(index, unit)
            for index, layer in enumerate(self.current.network.layers[:-1])
            if self._shows_deltas(index)
            for unit in range(layer.units)
        ]
        deltas = placer.deltas(with_deltas, self._delta_text)
        weights = placer.weights(self.links, lit, self.weight_text)
        for label in (*deltas.values(), *weights.values()):
            _draw_leader(sketch, label)
        for unit, label in deltas.items():
            sketch.box(label.rect, theme.colors.tint, radius=4)
            sketch.text(label.rect, label.text, CENTER, theme.colors.accent)
            self.spots.append(Spot(("delta", unit), label.rect, partial(self._about_unit, unit)))
        for at, label in weights.items():
            self.draw_weight_label(sketch, at, label.rect, label.text)

    def _draw_footer(self, sketch: Sketch, limit: float) -> None:
        """Draw the legend, and say which symbol the selected weight has in the notation on show."""
        current, middle = self.current, self.area.bottom() - 8
        end = sketch.legend(QPointF(self.area.right() - 2, middle), "links", limit, 40) - 8
        symbol = current.notation.weight_label(current.network, current.weight)
        meaning = f"{symbol} is {current.weight_name(current.weight)}"
        notes = [
            hints.as_shown(f"{meaning}; drag a weight, or click it and type"),
            hints.as_shown(f"{meaning}; drag a weight"),
            meaning,
        ]
        if self.typing:
            notes = ["Enter sets it; Esc leaves it as it was", "Enter sets it"]
        if note := next((note for note in notes if text_width(note) < end), ""):
            sketch.text(QRectF(0, middle - 7, end, 14), note, LEFT)

    def _delta_text(self, unit: Unit, short: bool = True) -> str:
        notation, trace = self.current.notation, self.current.trace
        delta = notation.sign * trace.deltas[trace.place(*unit)]
        return f"{notation.short_delta} {figure(delta, 2)}" if short else f"{notation.delta} {figure(delta)}"

    def _about_unit(self, unit: Unit, _: QPointF) -> str:
        trace, place = self.current.trace, self.current.trace.place(*unit)
        net, output = figure(trace.nets[place]), figure(trace.values[place])
        text = f"{self.current.unit_name(*unit)}: {self.current.notation.net} {net}, output {output}"
        if self.current.run.method.has_backward_steps:
            text += f", {self._delta_text(unit, short=False)}"
        if trace.dropped(unit.layer)[unit.number]:
            text += "\nDropout leaves it out for this example in this epoch."
        return text


def _draw_leader(sketch: Sketch, label: Label) -> None:
    """Join a label that had to stand aside to what it belongs to."""
    if label.anchor is not None:
        sketch.line(label.rect.center(), label.anchor, theme.colors.accent, 0.8)
