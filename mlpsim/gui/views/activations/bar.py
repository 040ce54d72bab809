"""The controls of the activation plots."""

from mlpsim.experiment.activations.net_inputs import group_number, unit_groups
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import column, label, option_list
from mlpsim.gui.wrapping_row import WrappingRow
from mlpsim.network.activations import ACTIVATIONS


class ActivationBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layer, self._compared = option_list("activation_layer"), option_list("compare_activation")
        self._layer.chosen.connect(self._choose_layer)
        self._compared.chosen.connect(lambda name: session.show({"compare_activation": name}))
        controls = label("Layer"), self._layer, label("Compare with"), self._compared
        column(WrappingRow(*controls, spacing=10), on=self, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        frame = self.session.frame
        layers = {
            str(number): f"{group.name} ({ACTIVATIONS[group.activation].label})"
            for number, group in enumerate(unit_groups(frame.evaluation), start=1)
        }
        current = group_number(frame.evaluation, frame.display.activation_layer, frame.unit)
        self._layer.offer_unless_open(layers, str(current))
        functions = {name: activation.label for name, activation in ACTIVATIONS.items()}
        choices = {"none": "nothing", "all": "all the others", **functions}
        self._compared.offer_unless_open(choices, frame.display.compare_activation)

    def _choose_layer(self, number: str) -> None:
        """Plot a whole layer, which a selected unit would otherwise stand in for."""
        self.edit(lambda workspace: workspace.select_unit(None))
        self.session.show({"activation_layer": number})
