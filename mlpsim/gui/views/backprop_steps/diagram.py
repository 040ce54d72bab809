"""One example in the network. What the current stage computes is highlighted."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from mlpsim.experiment.backprop_steps import current_stage, weight_edits
from mlpsim.experiment.backprop_steps.formulas import figure
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.numbers import unit_value
from mlpsim.gui.views.backprop_steps.layout import DiagramLayout, lay_out
from mlpsim.gui.views.backprop_steps.weight_editing import WeightCanvas
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, shortened, text_width
from mlpsim.gui.views.network.descriptions import SPLIT_NAMES
from mlpsim.gui.views.network.tiles import cell_at

_FEW_LINKS = 8  # into a layer, for all to show their weights
_ALONG = (0.3, 0.5, 0.68, 0.4, 0.2, 0.6)  # where on its link a weight may be written
_ASIDE = (0, -7, 7, -14, 14)  # and how far above or below it, if it is lit and has no room there
_LEAST_GAP_FOR_TEXT = 75  # between columns, for text beside the units


class StepsView(WeightCanvas):
    options = ("weights",)
    _layout: DiagramLayout

    def heading(self) -> tuple[str, str]:
        current = self.current
        place = np.searchsorted(current.run.problem.parts[current.split].rows, current.row) + 1
        example = f"{SPLIT_NAMES[current.split]} example {place:,}"
        if current.probe:
            example += ", altered"
        return current.stage.title(len(current.network.layers)), example

    def draw(self, sketch: Sketch) -> None:
        network, layout = self.current.network, lay_out(self.current, self.area)
        self._layout, self.links = layout, {}
        for index, (layer, units) in enumerate(network.placed_layers()):
            sources = [p for p in layout.cells if layer.sources.start <= p < layer.sources.stop]
            for place in (p for p in layout.cells if units.start <= p < units.stop):
                for source in sources:
                    at = Weight(index, place - units.start, source - layer.first_source)
                    self.links[at] = QLineF(layout.cells[source].center(), layout.cells[place].center())
        if layout.photo:
            self._draw_photo(sketch, layout.photo)
        limit = max((abs(self.current.trace.weight(at)) for at in self.links), default=0) or 1.0
        for at in sorted(self.links, key=self._is_highlighted):
            self._draw_link(sketch, at, limit)
        self._draw_inputs(sketch)
        for index, units in enumerate(network.places):
            for place in (p for p in layout.cells if units.start <= p < units.stop):
                self._draw_unit(sketch, Unit(index, place - units.start), layout.cells[place])
        self._draw_weights(sketch)
        for rect, count in layout.left_out:
            sketch.text(rect, f"… {count:,} more")
        bottom = self.area.bottom() - 8
        end = sketch.legend(QPointF(self.area.right() - 2, bottom), "links", limit, 40) - 8
        hints = (
            "click a unit; drag a weight, or click it and type",
            "drag a weight, or click it and type",
            "",
        )
        hint = next(each for each in hints if text_width(each) < end or not each)
        sketch.text(QRectF(0, bottom - 7, max(end, 0), 14), hint, LEFT)
        if self.refusal:
            sketch.bubble(QPointF(-12, -14), self.area, self.refusal)

    def _is_highlighted(self, at: Weight) -> bool:
        """Return whether the formulas on show use this link."""
        current, kind = self.current, self.current.stage.kind
        if kind == "forward":
            return (at.layer, at.unit) == current.unit
        if kind == "delta":
            source = current.network.layers[at.layer].first_source + at.source
            return source == current.trace.place(*current.unit)
        return kind == "update" and at == current.weight

    def _draw_link(self, sketch: Sketch, at: Weight, limit: float) -> None:
        line, weight, lit = self.links[at], self.current.trace.weight(at), self._is_highlighted(at)
        if lit:
            sketch.line(line.p1(), line.p2(), theme.faded(theme.colors.accent, 0.2), 9)
        if weight_edits.is_cut(self.current.network, at):
            sketch.line(line.p1(), line.pointAt(0.2), theme.colors.border)
            sketch.line(line.pointAt(0.8), line.p2(), theme.colors.border)
            return
        color = scale.sign_color(weight) if weight else theme.colors.muted
        few, share = len(self.links) <= 40, abs(weight) / limit
        opacity = 0.4 if few else 0.15 + 0.25 * share
        shade = color if lit else theme.flattened(theme.faded(color, opacity))
        width = 1 + 2.5 * share if lit or few else 1  # thin plain lines draw many times faster
        sketch.line(line.p1(), line.p2(), shade, width, dashed=weight < 0 and (lit or few))
        if lit and self.current.stage.kind != "update":
            way = line if self.current.stage.kind == "forward" else QLineF(line.p2(), line.p1())
            tip = way.pointAt(max(1 - 27 / max(way.length(), 1), 0.5))
            left, right = (QLineF.fromPolar(8, way.angle() + turn).p2() + tip for turn in (150, 210))
            sketch.polyline([left, tip, right], theme.colors.text)

    def _draw_photo(self, sketch: Sketch, rect: QRectF) -> None:
        current, dataset = self.current, self.frame.problem.dataset
        assert dataset.image_size
        shape = dataset.input_grid
        pixels = current.probe.inputs if current.probe else dataset.inputs[current.row]
        sketch.image(rect, scale.photo(pixels, dataset.image_size))
        sketch.text(QRectF(rect.left(), rect.bottom() + 3, rect.width(), 14), "click a pixel")

        def under(point: QPointF) -> Weight:
            row, column = cell_at(rect, point, shape)
            reads_pixels = current.network.layers[current.weight.layer].first_source == 0
            fed = current.weight if reads_pixels else Weight(0, 0, 0)
            return fed._replace(source=row * shape[1] + column)

        def about(point: QPointF) -> str:
            return self.about_weight(under(point))

        self.spots.append(Spot("photo", rect, about, lambda: self.choose(under(self.clicked))))

    def _draw_inputs(self, sketch: Sketch) -> None:
        inputs, names = self.current.trace.inputs, self.current.evaluation.model.scaled_names
        for place, rect in self._layout.cells.items():
            if place >= len(inputs):
                continue
            if self._layout.photo:
                sketch.ring(rect, 1)
                continue
            sketch.unit(rect, inputs[place], max(float(np.abs(inputs).max()), 1))
            beside = QRectF(0, rect.top(), rect.left() - 4, rect.height())
            sketch.text(beside, shortened(names[place], beside.width()), RIGHT)
            about = f"{names[place]}, as the network gets it: {figure(inputs[place])}"
            self.spots.append(Spot(Unit(-1, place), rect, about))

    def _draw_unit(self, sketch: Sketch, unit: Unit, rect: QRectF) -> None:
        current, stage, colors = self.current, self.current.stage, theme.colors
        place, is_output = current.trace.place(*unit), unit.layer == len(current.network.layers) - 1
        off = weight_edits.is_off(current.network, unit)
        reached = stage.kind != "forward" or unit.layer <= stage.layer
        if unit.layer == stage.layer and stage.kind != "update":
            sketch.box(rect.adjusted(-6, -6, 6, 6), theme.faded(colors.accent, 0.2), radius=rect.width())
        if off or not reached:
            sketch.box(rect, colors.card, colors.muted, rect.width() / 2, 0.8)
            sketch.text(rect, "off" if off else "?")
        else:
            values = current.trace.values[current.network.places[unit.layer]]
            sketch.unit(rect, current.trace.values[place], max(float(np.abs(values).max()), 1))
        if unit == current.unit and stage.kind != "error":
            sketch.ring(rect, rect.width())
        words = []
        if is_output:
            words = [current.unit_name(*unit), f"t = {figure(current.trace.targets[unit.number], 3)}"]
        if stage.kind == "update" or (stage.kind == "delta" and unit.layer >= stage.layer):
            words.append(self._delta_text(place, short=True))
        if is_output:
            for row, text in enumerate(words):
                top = rect.center().y() + 13 * (row - len(words) / 2) - 3
                beside = QRectF(rect.right() + 6, top, self.area.right() - rect.right() - 6, 13)
                sketch.text(beside, text, LEFT, (colors.text, colors.muted, colors.accent)[row])
        elif words and self._layout.gap >= _LEAST_GAP_FOR_TEXT:
            beside = QRectF(rect.right() + 3, rect.top() - 2, text_width(words[0]) + 4, 13)
            sketch.box(beside, colors.card, radius=3)
            sketch.text(beside, words[0], CENTER, colors.accent)
            self.spots.append(Spot(("delta", unit), beside, partial(self._about_unit, unit)))
        select = partial(self.edit, partial(current_stage.select, unit=unit))
        self.spots.append(Spot(unit, rect, partial(self._about_unit, unit), select))
        if self._layout.gap >= _LEAST_GAP_FOR_TEXT or unit in (current.unit, current.weight[:2]):
            at = Weight(*unit, current.network.layers[unit.layer].fan_in)
            text = ("" if is_output else f"{current.unit_name(*unit)}  ") + f"b {self._weight_text(at)}"
            self._draw_tag(sketch, at, _tag(QPointF(rect.center().x(), rect.bottom() + 9), text), text)

    def _delta_text(self, place: int, short: bool) -> str:
        delta, digits = self.current.trace.deltas[place], 2 if short else 4
        if self.frame.display.notation == "chain":
            return f"{'∂' if short else '∂E/∂net'} {figure(-delta, digits)}"
        return f"δ {figure(delta, digits)}"

    def _about_unit(self, unit: Unit, _: QPointF) -> str:
        trace, place = self.current.trace, self.current.trace.place(*unit)
        net, output = figure(trace.nets[place]), figure(trace.values[place])
        text = f"{self.current.unit_name(*unit)}: net {net}, output {output}"
        if self.current.run.method.has_backward_steps:
            text += f", {self._delta_text(place, short=False)}"
        return text

    def _draw_weights(self, sketch: Sketch) -> None:
        """Write each weight where it covers nothing else, the selected and highlighted ones first."""
        current, taken = self.current, [spot.rect for spot in self.spots]
        counts = np.bincount([at.layer for at in self.links], minlength=1)
        wanted = [
            at
            for at in self.links
            if counts[at.layer] <= _FEW_LINKS or at == current.weight or self._is_highlighted(at)
        ]
        if len(self.links) > 2 * _FEW_LINKS:  # among few links, a tag should stay put as the selection moves
            wanted.sort(key=lambda at: (at != current.weight, not self._is_highlighted(at)))
        for at in wanted:
            text = self._weight_text(at)
            free = (rect for rect in self._places_for(at, text) if not any(map(rect.intersects, taken)))
            if rect := next(free, _tag(self.links[at].center(), text) if at == current.weight else None):
                taken.append(rect)
                self._draw_tag(sketch, at, rect, text)

    def _places_for(self, at: Weight, text: str) -> Iterator[QRectF]:
        """Yield the places for a weight's label, the best first."""
        lit, line = self._is_highlighted(at), self.links[at]
        if lit and self.current.stage.kind == "delta" and self.current.network.layers[at.layer].units > 2:
            line = QLineF(line.p2(), line.p1())  # they fan out from one unit, so the room is at the far end
        for aside in _ASIDE if lit else _ASIDE[:1]:
            for along in _ALONG:
                yield _tag(line.pointAt(along) + QPointF(0, aside), text)

    def _weight_text(self, at: Weight) -> str:
        if self.typing and self.typing.at == at:
            return f"{self.typing.text}|"
        if weight_edits.is_cut(self.current.network, at):
            return "cut"
        value = self.current.trace.weight(at)
        text = figure(value, 1) if 0 < abs(value) < 0.005 else unit_value(value)
        return f"[{text}]" if weight_edits.is_frozen(self.current.network, at) else text

    def _draw_tag(self, sketch: Sketch, at: Weight, rect: QRectF, text: str) -> None:
        colors, chosen = theme.colors, at == self.current.weight
        fill, edge = (colors.accent, colors.accent) if chosen else (colors.card, colors.border)
        sketch.box(rect, fill, edge, 4)
        sketch.text(rect, text, CENTER, colors.on_accent if chosen else colors.text)
        self.spots.append(Spot(at, rect, lambda _: self.about_weight(at), partial(self.choose, at)))


def _tag(middle: QPointF, text: str) -> QRectF:
    width = max(text_width(text) + 6, 36)
    return QRectF(middle.x() - width / 2, middle.y() - 7.5, width, 15)
