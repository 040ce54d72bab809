"""The error surface's controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from mlpsim.experiment.error_surface.computation import SurfaceRequest
from mlpsim.experiment.error_surface.descents import KINDS
from mlpsim.experiment.error_surface.weight_pairs import Pair, WeightAddress, most_moved
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.error_surface.controller import controller_of, request_of
from mlpsim.gui.views.error_surface.strokes import STROKES
from mlpsim.gui.widgets import Chooser, column, label, named, row
from mlpsim.gui.wrapping_row import WrappingRow


class WeightChooser(QWidget):
    """Two lists that choose a weight by its source and its unit."""

    def __init__(self, key: str, chosen: Callable[[WeightAddress], object]) -> None:
        super().__init__()
        self.setObjectName(f"show-{key}")
        self._chosen, control = chosen, Display.controls()[key]
        self._weight, self._offered = WeightAddress(0, 0, 0), object()
        self._model: Model | None = None
        self._source, self._unit = Chooser("chip"), Chooser("chip")
        for chooser, end in ((self._source, "from"), (self._unit, "to")):
            about = f"{control.help} This is where it leads {end}."
            named(chooser, f"{key}-{end}", f"{control.label}: the weight {end}", about)
        self._source.chosen.connect(lambda source: chosen(self._weight._replace(source=int(source))))
        self._unit.chosen.connect(self._choose_unit)
        row(label(control.label), self._source, label("→"), self._unit, on=self, spacing=4)

    def offer(self, model: Model, weight: WeightAddress) -> None:
        offered = weight, model.network.sizes, model.scaling, model.coding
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

    def _choose_unit(self, name: str) -> None:
        assert self._model
        (layer, unit), old, layers = map(int, name.split(".")), self._weight, self._model.network.layers
        source = old.source if layer == old.layer else 0
        if old.source == layers[old.layer].fan_in:  # a bias stays a bias
            source = layers[layer].fan_in
        self._chosen(WeightAddress(layer, unit, source))


class SurfaceBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._controller = controller_of(session)
        self._last_request: SurfaceRequest | None = None
        plane, steps = self.add_option_list("plane"), self.add_option_list("descent_steps")
        plane.chosen.connect(lambda _: self._clear_descents())
        self._weights = [
            WeightChooser(key, partial(self._choose_weight, axis))
            for axis, key in enumerate(("weight_across", "weight_up"))
        ]
        about = "Chooses the two weights that training has changed most."
        self._moved = self.add_button("most-moved", "Most moved", self._choose_most_moved, about)
        about = "Starts the descents at the run's first weights. Click the surface to start anywhere else."
        self._descend = self.add_button("descend", "Descend", self._descend_from_first, about)
        about = "Removes the descents, and brings back the error curve, along which you can rewind."
        self._clear = self.add_button("clear-descents", "Clear", self._clear_descents, about)
        switches = [self._add_descent_switch(kind) for kind in KINDS]
        first = WrappingRow(label("Over"), plane, *self._weights, self._moved, spacing=10)
        second = WrappingRow(self._descend, *switches, steps, self._clear)
        column(first, second, on=self, spacing=5, margins=(2, 0, 2, 0))
        session.polled.connect(self._update_while_visible)

    def refresh(self) -> None:
        frame = self.session.frame
        request = request_of(frame)
        seen, self._last_request = self._last_request, request
        if seen and request.start and seen.start == request.start and seen.problem != request.problem:
            self._clear_descents()  # it was a place on another surface
        for weights, weight in zip(self._weights, request.pair, strict=True):
            weights.setVisible(not request.along_path)
            weights.offer(frame.evaluation.model, weight)
        self._moved.setVisible(not request.along_path and request.network.weight_count > 2)
        self._moved.setEnabled(request.run.begun)
        self._descend.setEnabled("descend" not in frame.locked)
        self._clear.setEnabled(request.start is not None)
        self._controller.update()

    def _update_while_visible(self) -> None:
        if self.isVisible():
            self._controller.update()
        else:
            self._controller.stop()

    def _clear_descents(self) -> None:
        self.session.show({"descent_start": None})

    def _choose_most_moved(self) -> None:
        self._choose_pair(most_moved(self.session.frame.project.whole_run))

    def _choose_weight(self, axis: int, weight: WeightAddress) -> None:
        """Put a weight on an axis. Choosing the other axis's weight swaps the two."""
        old = request_of(self.session.frame).pair
        other = old[axis] if weight == old[1 - axis] else old[1 - axis]
        self._choose_pair((other, weight) if axis else (weight, other))

    def _choose_pair(self, pair: Pair) -> None:
        across, up = (weight.address(self.session.frame.evaluation.network) for weight in pair)
        self.session.show({"weight_across": across, "weight_up": up, "descent_start": None})

    def _descend_from_first(self) -> None:
        request, surface = request_of(self.session.frame), self._controller.surface
        if surface and surface.request.subject == request.subject:
            self.session.show({"descent_start": surface.path[0].tolist()})

    def _add_descent_switch(self, kind: str) -> QPushButton:
        switch = self.add_option_switch(f"{kind}_descent")
        switch.show_icon(STROKES[kind].shape)
        switch.setAccessibleName(f"{switch.text()} descent")
        return switch
