"""Places the labels of the step-by-step diagram: the deltas first, then the biases and the weights."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF

from mlpsim.experiment.backprop_steps import weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.names import source_unit
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui.views.network.labels import LABEL_HEIGHT, FreeSpace, label_width
from mlpsim.gui.views.network.layout import NetworkLayout

_FEW_LINKS = 8  # into a layer, for all to show their weights
_ALONG = (0.3, 0.5, 0.68, 0.4, 0.2, 0.6, 0.8, 0.12, 0.88)  # where on its link a weight may be written
_ASIDE = (0, -7, 7)  # and how far above or below it
_LEAST_PITCH_FOR_BIAS = 55
_OUTPUT_WORDS_HEIGHT = 39  # its name, target and delta
_LEAST_GAP_FOR_SYMBOLS = 190  # between layers, for labels such as "w₂₁ 0.50"


class Label(NamedTuple):
    rect: QRectF
    text: str
    anchor: QPointF | None = None  # what it belongs to, if it had to stand away from that


class LabelPlacer:
    """Puts each label where it covers nothing. One that finds no such place is left to the tooltip."""

    def __init__(self, current: CurrentStage, layout: NetworkLayout, room: QRectF) -> None:
        self._current, self._layout = current, layout
        taken = []
        for place in layout.layers:
            if place.is_block or place.pitch < 2 * LABEL_HEIGHT or place.names_are_beside:
                taken.append(place.panel)
            else:
                taken += [*place.cells, *place.names.values()]
        inputs, outputs = layout.layers[0].panel, layout.layers[-1].panel
        between = QRectF(QPointF(inputs.left(), inputs.top()), QPointF(outputs.right() + 3, room.bottom()))
        # An output's bias is wider than its panel, and reaches under the words beside that output.
        for cell in layout.layers[-1].cells:
            taken.append(
                QRectF(
                    outputs.right(),
                    cell.center().y() - _OUTPUT_WORDS_HEIGHT / 2 - 5,
                    200,
                    _OUTPUT_WORDS_HEIGHT,
                )
            )
        self._space = FreeSpace(between.adjusted(0, 0, 24, 0).intersected(room), taken)

    def deltas(self, units: list[Unit], text_of: Callable[[Unit], str]) -> dict[Unit, Label]:
        """Place these units' deltas beside them. That of the unit whose formulas are on show comes first."""
        labels = {}
        for unit in sorted(units, key=lambda unit: unit != self._current.unit):
            place, cell = self._layout.layers[unit.layer + 1], self._layout.cell(unit)
            is_current = unit == self._current.unit
            if (place.is_block or place.pitch <= LABEL_HEIGHT + 1) and not is_current:
                continue
            text = text_of(unit)
            x = place.panel.right() + 2 + label_width(text) / 2
            heights = (cell.top() - 1, cell.center().y()) if place.pitch > 44 else (cell.center().y(),)
            if label := self._place(text, (QPointF(x, y) for y in heights), cell.center(), is_current):
                labels[unit] = label
        return labels

    def weights(
        self, links: Mapping[Weight, QLineF], lit: Collection[Weight], value_of: Callable[[Weight], str]
    ) -> dict[Weight, Label]:
        """Place the selected weight, those that the stage uses, and as many others as stay readable."""
        network, selected = self._current.network, self._current.weight
        in_small_layers = [at for at in links if network.layers[at.layer].weights[:, :-1].size <= _FEW_LINKS]
        if not network.is_layered and len(links) > _FEW_LINKS:  # the layers' links share the same space
            in_small_layers = []
        in_rows = self._beside_units(links, lit, value_of) if len(lit) > _FEW_LINKS else {}
        readable_lit = sorted(in_rows if len(lit) > _FEW_LINKS else lit)
        wanted = [selected, *readable_lit, *self._biases(), *sorted(in_small_layers)]
        if len(in_small_layers) == len(links):  # among few links, a label stays put as the selection moves
            wanted = [*self._biases(), *sorted(links), selected]
        labels = {}
        for at in dict.fromkeys(wanted):
            text, is_selected = self._text(at, value_of(at)), at == selected
            if at in links:
                centers = [in_rows[at]] if at in in_rows else self._on_link(at, links[at])
                label = self._place(text, centers, links[at].center(), is_selected)
            else:
                cell = self._layout.cell(Unit(at.layer, at.unit))
                below = QPointF(cell.center().x(), cell.bottom() + 2 + LABEL_HEIGHT / 2)
                label = self._place(text, [below], cell.center(), is_selected)
            if label:
                labels[at] = label
        return labels

    def _beside_units(
        self, links: Mapping[Weight, QLineF], lit: Collection[Weight], value_of: Callable[[Weight], str]
    ) -> dict[Weight, QPointF]:
        """Return places for a fan of many links. Each label stands in the row of the unit at its far end."""
        centers, is_forward = {}, self._current.stage.kind == "forward"
        for at in lit:
            far_layer = source_unit(self._current.network, at).layer if is_forward else at.layer
            place = self._layout.layers[far_layer + 1]
            if place.is_block or place.pitch <= LABEL_HEIGHT + 1:
                continue
            reach = label_width(self._text(at, value_of(at))) / 2 + 3
            if is_forward:
                centers[at] = QPointF(place.panel.right() + reach, links[at].y1())
            else:
                centers[at] = QPointF(place.panel.left() - reach, links[at].y2())
        return centers

    def _place(self, text: str, centers: Iterable[QPointF], anchor: QPointF, must_show: bool) -> Label | None:
        if rect := self._space.first_free(text, centers):
            return Label(rect, text)
        if must_show and (rect := self._space.nearest(text, anchor)):
            return Label(rect, text, anchor)
        return None

    def _biases(self) -> list[Weight]:
        """Return the biases of the layers that have room for one under each unit."""
        layers = enumerate(zip(self._current.network.layers, self._layout.layers[1:], strict=True))
        return [
            Weight(index, unit, layer.fan_in)
            for index, (layer, place) in layers
            if not place.is_block and place.pitch >= _LEAST_PITCH_FOR_BIAS
            for unit in range(layer.units)
        ]

    def _text(self, at: Weight, value: str) -> str:
        network = self._current.network
        if self._layout.gap_before(at.layer) >= _LEAST_GAP_FOR_SYMBOLS:
            return f"{self._current.notation.weight_label(network, at)} {value}"
        return f"b {value}" if weight_edits.is_bias(network, at) else value

    def _on_link(self, at: Weight, line: QLineF) -> Iterator[QPointF]:
        """Yield the places for a weight's label, the best first."""
        layer = self._current.network.layers[at.layer]
        fans_out = self._current.stage.kind == "delta" or layer.fan_in < layer.units
        if fans_out and layer.units > 2:  # the links leave one unit together, so the room is at the far end
            line = QLineF(line.p2(), line.p1())
        for aside in _ASIDE:
            for share in _ALONG:
                yield line.pointAt(share) + QPointF(0, aside)
