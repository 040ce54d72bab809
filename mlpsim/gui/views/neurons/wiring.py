"""McCulloch-Pitts units, whose links and thresholds are set by clicking."""

from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF

from mlpsim.experiment.neurons import wiring
from mlpsim.experiment.run import Run
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, square, text_width
from mlpsim.learning.neurons.mcculloch_pitts import EXCITATORY, INHIBITORY, MOST_THRESHOLD, NO_LINK

_NAMES = {EXCITATORY: "excitatory", INHIBITORY: "inhibitory", NO_LINK: "no link"}
_SIGNS = {EXCITATORY: "+", INHIBITORY: "−", NO_LINK: ""}
_UNIT, _INPUT, _KNOB = 46, 34, 18  # diameters


class WiringView(Canvas):
    zoomable = True
    zoom_adds_detail = False

    def heading(self) -> tuple[str, str]:
        return "Wiring", "click the knob on a link to change it"

    def draw(self, sketch: Sketch) -> None:
        centers = self._centers()
        for layer, units in enumerate(centers[1:]):
            for unit, center in enumerate(units):
                self._draw_links(sketch, layer, unit, centers[layer], center)
        model = self.frame.evaluation.model
        for name, center, value in zip(model.input_names, centers[0], self.frame.values[0], strict=True):
            rect = square(center, _INPUT)
            self._draw_body(sketch, rect, name, f"{value:.0f}", bool(value))
            about = f"{name} is {value:.0f} in the selected row of the truth table."
            self._spot(("input", name), rect, about)
        for layer, units in enumerate(centers[1:]):
            for unit, center in enumerate(units):
                self._draw_unit(sketch, layer, unit, center)
                self._draw_knobs(sketch, layer, unit, centers[layer], center)
        self._draw_legend(sketch)

    def _centers(self) -> list[list[QPointF]]:
        sizes, room = self.frame.run.state.network.sizes, self.area.adjusted(24, 6, -42, -26)
        shares = (0, 1) if len(sizes) == 2 else (0, 0.52, 1)
        centers = []
        for share, size in zip(shares, sizes, strict=True):
            x, pitch = room.left() + share * room.width(), min(room.height() / size, 210)
            centers.append(
                [QPointF(x, room.center().y() + (i - (size - 1) / 2) * pitch) for i in range(size)]
            )
        return centers

    def _name(self, layer: int, unit: int) -> str:
        return "output" if layer == len(self.frame.run.state.network.layers) - 1 else f"h{unit + 1}"

    def _draw_links(self, sketch: Sketch, layer: int, unit: int, sources: list[QPointF], to: QPointF) -> None:
        links = wiring.wires(self.frame.run, layer, unit).links
        for link, start, on in zip(links, sources, self.frame.values[layer], strict=True):
            if link == NO_LINK:
                sketch.line(start, to, theme.colors.border, 1, dashed=True)
            else:
                sketch.line(start, to, scale.sign_color(link), 4 if on else 1.5, dashed=link == INHIBITORY)

    def _draw_knobs(self, sketch: Sketch, layer: int, unit: int, sources: list[QPointF], to: QPointF) -> None:
        names = self.frame.evaluation.model.source_names(layer)
        units = self.frame.run.state.network.sizes[layer + 1]
        along = 0.5 if units == 1 else 1 - 1 / (max(units, len(sources)) + 1)  # past the links' last crossing
        for source, link in enumerate(wiring.wires(self.frame.run, layer, unit).links):
            rect = square(QLineF(sources[source], to).pointAt(along), _KNOB)
            fill = scale.sign_color(link) if link else theme.colors.card
            sketch.box(rect, fill, None if link else theme.colors.muted, _KNOB / 2)
            sketch.text(rect, _SIGNS[link], color=theme.colors.card, size=14, bold=True)
            about = (
                f"{names[source]} → {self._name(layer, unit)}: {_NAMES[link]}\n"
                f"Click for {_NAMES[wiring.NEXT_LINK[link]]}."
            )
            edit = partial(_link_changed, layer=layer, unit=unit, source=source)
            self._spot(("link", layer, unit, source), rect.adjusted(-3, -3, 3, 3), about, edit)

    def _draw_unit(self, sketch: Sketch, layer: int, unit: int, center: QPointF) -> None:
        links, threshold = wiring.wires(self.frame.run, layer, unit)
        name, rect = self._name(layer, unit), square(center, _UNIT)
        fires = bool(self.frame.values[layer + 1][unit])
        self._draw_body(sketch, rect, f"{name} = {fires:d}", f"≥ {threshold}", fires)
        active = [link for link, on in zip(links, self.frame.values[layer], strict=True) if on]
        why = f"its excitation is {active.count(EXCITATORY)}, and its threshold {threshold}"
        if INHIBITORY in active:
            why = "an inhibitory input is on"
        self._spot(("unit", layer, unit), rect, f"{name} {'fires' if fires else 'is silent'}: {why}.")
        for by, sign, verb in ((-1, "−", "Lower"), (1, "+", "Raise")):
            key = square(center + QPointF(12 * by, _UNIT / 2 + 14), 20)
            usable = 0 <= threshold + by <= MOST_THRESHOLD
            sketch.box(key, theme.colors.card, theme.colors.muted if usable else theme.colors.border, 5)
            sketch.text(key, sign, color=theme.colors.text if usable else theme.colors.border, size=14)
            edit = partial(_threshold_changed, layer=layer, unit=unit, by=by)
            self._spot((verb.lower(), layer, unit), key, f"{verb} the threshold of {name}.", edit)

    def _draw_body(self, sketch: Sketch, rect: QRectF, name: str, text: str, on: bool) -> None:
        fill = scale.color(on)
        sketch.box(rect, fill, theme.colors.muted, rect.width() / 2)
        sketch.text(rect, text, color=scale.legible_on(fill), size=14, bold=True)
        width = min(text_width(name, 12) + 4, 2 * rect.center().x())
        above = QRectF(rect.center().x() - width / 2, rect.top() - 18, width, 15)
        sketch.box(above, theme.colors.card, radius=3)
        sketch.text(above, name, color=theme.colors.text, size=12)

    def _draw_legend(self, sketch: Sketch) -> None:
        x, y = 2.0, self.area.bottom() - 9
        for link, text in ((EXCITATORY, "+ excites"), (INHIBITORY, "− inhibits"), (NO_LINK, "no link")):
            color = scale.sign_color(link) if link else theme.colors.border
            sketch.line(QPointF(x, y), QPointF(x + 20, y), color, 2, dashed=link != EXCITATORY)
            sketch.text(QRectF(x + 25, y - 8, 80, 16), text, LEFT)
            x += text_width(text) + 40

    def _spot(self, name: object, rect: QRectF, about: str, edit: "partial[Run] | None" = None) -> None:
        click = partial(self.edit, lambda workspace: workspace.intervene(edit)) if edit else None
        self.spots.append(Spot(name, rect, about, click))


def _link_changed(run: Run, layer: int, unit: int, source: int) -> Run:
    old = wiring.wires(run, layer, unit)
    return wiring.rewired(run, layer, unit, old.with_link(source, wiring.NEXT_LINK[old.links[source]]))


def _threshold_changed(run: Run, layer: int, unit: int, by: int) -> Run:
    old = wiring.wires(run, layer, unit)
    threshold = min(max(old.threshold + by, 0), MOST_THRESHOLD)
    return wiring.rewired(run, layer, unit, old._replace(threshold=threshold))
