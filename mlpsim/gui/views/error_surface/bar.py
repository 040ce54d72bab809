"""The error surface's controls."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from mlpsim.experiment.error_surface.computation import SurfaceRequest
from mlpsim.experiment.error_surface.descents import KINDS
from mlpsim.experiment.error_surface.weight_pairs import Pair, WeightAddress, most_moved
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.error_surface.controller import SurfaceController
from mlpsim.gui.views.error_surface.findings import wish_of
from mlpsim.gui.views.error_surface.strokes import STROKES
from mlpsim.gui.widgets import STRETCH, Button, Chooser, button, column, label, row, tip


class WeightChooser(QWidget):
    """A weight by its two ends."""

    def __init__(self, key: str, chosen: Callable[[WeightAddress], object]) -> None:
        super().__init__()
        self.setObjectName(f"show-{key}")
        self._chosen, control = chosen, Display.controls()[key]
        self._weight, self._offered = WeightAddress(0, 0, 0), object()
        self._model: Model | None = None
        self._source, self._unit = Chooser("chip"), Chooser("chip")
        for chooser, end in ((self._source, "from"), (self._unit, "to")):
            chooser.setObjectName(f"{key}-{end}")
            chooser.setAccessibleName(f"{control.label}: the weight {end}")
            chooser.setToolTip(tip(f"{control.help} This is where it leads {end}."))
        self._source.chosen.connect(lambda source: chosen(self._weight._replace(source=int(source))))
        self._unit.chosen.connect(self._choose_unit)
        row(label(control.label), self._source, label("→"), self._unit, on=self, spacing=4)

    def offer(self, model: Model, weight: WeightAddress) -> None:
        offered = weight, model.network.sizes, model.scaling, model.coding, theme.zoom
        self._model, self._weight = model, weight
        if offered != self._offered:  # a picture has too many sources to list for every frame
            self._offered = offered
            sources = [*model.source_names(weight.layer), "bias"]
            self._source.offer({str(place): name for place, name in enumerate(sources)}, str(weight.source))
            units = {
                f"{layer}.{unit}": name
                for layer in range(len(model.network.layers))
                for unit, name in enumerate(model.unit_names(layer))
            }
            self._unit.offer(units, f"{weight.layer}.{weight.unit}")
            for chooser in (self._source, self._unit):
                chooser.setMinimumWidth(theme.px(48))

    def _choose_unit(self, name: str) -> None:
        assert self._model
        (layer, unit), old, layers = map(int, name.split(".")), self._weight, self._model.network.layers
        bias = old.source == layers[old.layer].fan_in
        source = layers[layer].fan_in if bias else old.source if layer == old.layer else 0
        self._chosen(WeightAddress(layer, unit, source))


class SurfaceBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._surveyor = SurfaceController(session)
        self._seen: SurfaceRequest | None = None
        self._choosers = {
            "plane": self._chooser("plane", lambda name: self._show(plane=name, descent_start=None)),
            "descent_steps": self._chooser("descent_steps", lambda name: self._show(descent_steps=name)),
        }
        self._weights = [
            WeightChooser(key, partial(self._choose_weight, axis))
            for axis, key in enumerate(("weight_across", "weight_up"))
        ]
        self._moved = self._button(
            "most-moved",
            "Most moved",
            lambda: self._choose_pair(most_moved(session.frame.project.whole_run)),
            "Chooses the two weights that training has changed most.",
        )
        self._descend = self._button(
            "descend",
            "Descend",
            self._descend_from_first,
            "Starts the descents at the run's first weights. Click the surface to start anywhere else.",
        )
        self._clear = self._button(
            "clear-descents",
            "Clear",
            partial(self._show, descent_start=None),
            "Removes the descents, and brings back the error curve, along which you can rewind.",
        )
        self._switches = {f"{kind}_descent": self._switch(kind) for kind in KINDS}
        first = row(label("Over"), self._choosers["plane"], *self._weights, self._moved, STRETCH, spacing=10)
        second = row(
            self._descend, *self._switches.values(), self._choosers["descent_steps"], self._clear, STRETCH
        )
        column(first, second, on=self, spacing=5).setContentsMargins(2, 0, 2, 0)
        session.polled.connect(self._keep_up)

    def refresh(self) -> None:
        frame = self.session.frame
        display, wish = frame.display, wish_of(frame)
        seen, self._seen = self._seen, wish
        if seen and wish.start and seen.start == wish.start and seen.problem != wish.problem:
            self._show(descent_start=None)  # it was a place on another surface
        for key, chooser in self._choosers.items():
            if not chooser.view().isVisible():
                chooser.offer(Display.controls()[key].choices, getattr(display, key))
        for weights, weight in zip(self._weights, wish.pair, strict=True):
            weights.setVisible(not wish.along_path)
            weights.offer(frame.evaluation.model, weight)
        for key, switch in self._switches.items():
            switch.setChecked(getattr(display, key))
        self._moved.setVisible(not wish.along_path and wish.network.weight_count > 2)
        self._moved.setEnabled(wish.run.begun)
        self._descend.setEnabled("descend" not in self.session.workspace.locked)
        self._clear.setEnabled(wish.start is not None)
        self._surveyor.keep_up()

    def _keep_up(self) -> None:
        self._surveyor.keep_up() if self.isVisible() else self._surveyor.drop()

    def _show(self, **changes: Any) -> None:
        self.session.attempt(partial(self.session.workspace.show, changes))

    def _choose_weight(self, axis: int, weight: WeightAddress) -> None:
        """Choosing the other axis's weight swaps the two."""
        old = wish_of(self.session.frame).pair
        other = old[axis] if weight == old[1 - axis] else old[1 - axis]
        self._choose_pair((other, weight) if axis else (weight, other))

    def _choose_pair(self, pair: Pair) -> None:
        across, up = (weight.address(self.session.frame.evaluation.network) for weight in pair)
        self._show(weight_across=across, weight_up=up, descent_start=None)

    def _descend_from_first(self) -> None:
        wish, survey = wish_of(self.session.frame), self._surveyor.survey
        if survey and survey.wish.subject == wish.subject:
            self._show(descent_start=survey.path[0].tolist())

    def _chooser(self, key: str, chosen: Callable[[str], object]) -> Chooser:
        chooser, control = Chooser("chip"), Display.controls()[key]
        chooser.setObjectName(f"show-{key}")
        chooser.setAccessibleName(control.label)
        chooser.setToolTip(tip(control.help))
        chooser.chosen.connect(chosen)
        return chooser

    def _button(self, name: str, text: str, command: Callable[[], object], about: str) -> Button:
        made = button(text, command, "chip", about)
        made.setObjectName(name)
        return made

    def _switch(self, kind: str) -> QPushButton:
        key = f"{kind}_descent"
        control = Display.controls()[key]
        made = self._button(
            f"show-{key}", control.label, lambda: self._show(**{key: made.isChecked()}), control.help
        )
        made.setCheckable(True)
        made.show_icon(STROKES[kind].shape)
        made.setAccessibleName(f"{control.label} descent")
        return made
