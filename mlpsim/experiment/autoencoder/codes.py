"""An autoencoder's code for the selected picture, the user's changes to it, and the picture it decodes to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlpsim.data.scaling import Floats
from mlpsim.errors import InputError
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.hidden_space.projection import bounds, finite, sample_of
from mlpsim.experiment.hidden_space.unit_layers import unit_layers
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.network.network import Network


def code_layer(network: Network, chosen: int = 0) -> int:
    """Return the index of the hidden layer that was chosen, counted from 1, or else of the narrowest."""
    hidden = network.sizes[1:-1]
    return chosen - 1 if 0 < chosen <= len(hidden) else hidden.index(min(hidden))


def reconstructed(evaluation: Evaluation, pictures: Floats) -> Floats:
    """Return the network's outputs for one unscaled picture, or for a row of each of several."""
    with np.errstate(all="ignore"):  # a diverged network overflows
        outputs = evaluation.network.outputs(evaluation.run.problem.scaling.apply(np.atleast_2d(pictures)))
    return finite(outputs).reshape(pictures.shape)


def rmse(pictures: Floats, reconstructions: Floats) -> float:
    return float(np.sqrt(np.mean((pictures - reconstructions) ** 2)))


@dataclass(frozen=True, eq=False)
class ExploredCode:
    """The values of the code layer for the selected picture, or those that the user has put there."""

    evaluation: Evaluation
    display: Display
    example: int
    picture: Floats

    @classmethod
    def of(cls, workspace: Workspace) -> "ExploredCode":
        run, probe = workspace.run, workspace.probe
        if not (run.problem.coding.reconstructs and run.experiment.hidden):
            raise InputError("Only an autoencoder with a hidden layer has a code to explore.")
        picture = probe.inputs if probe else run.problem.dataset.inputs[workspace.example]
        return cls(workspace.evaluation, workspace.display, workspace.example, picture)

    @property
    def layer(self) -> int:
        return code_layer(self.evaluation.network, self.display.space_layer)

    @cached_property
    def own_values(self) -> Floats:
        """The code that the network gives to the picture."""
        with np.errstate(all="ignore"):
            values = self.evaluation.values(self.picture[None])[0]
        return finite(values[self.evaluation.network.places[self.layer]])

    @property
    def is_moved(self) -> bool:
        """Whether the user has set the code. That holds only for the example and layer it was set for."""
        is_for_this = self.display.code_origin == (self.example, self.layer)
        return is_for_this and len(self.display.code or ()) == len(self.own_values)

    @property
    def values(self) -> Floats:
        return np.array(self.display.code) if self.is_moved else self.own_values

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The range of the layer's activation function, or where that has no end, of the examples' codes."""
        layer = unit_layers(self.evaluation)[self.layer]
        if ends := bounds(self.evaluation.network, layer):
            return ends
        values = sample_of(self.evaluation).values[:, layer.columns]
        low, high = float(values.min()), float(values.max())
        margin = 0.1 * (high - low) or 1.0
        return low - margin, high + margin

    @cached_property
    def decoded(self) -> Floats:
        """The picture that the layers after the code make of `values`."""
        layers = self.evaluation.network.layers[self.layer + 1 :]
        decoder = Network.layered([each.weights for each in layers], [each.activation for each in layers])
        with np.errstate(all="ignore"):
            return finite(decoder.outputs(self.values[None])[0])


def set_code(workspace: Workspace, values: Sequence[float]) -> None:
    """Put these values into the code layer, as far as its units can reach them. No weight changes."""
    code = ExploredCode.of(workspace)
    if len(values) != len(code.own_values):
        raise InputError(f"The code layer takes {len(code.own_values)} values, not {len(values)}.")
    workspace.show(
        {"code": np.clip(values, *code.limits).tolist(), "code_origin": (code.example, code.layer)}
    )


def set_code_unit(workspace: Workspace, unit: int, value: float) -> None:
    """Change one unit of the code, and leave the others as they are."""
    values = ExploredCode.of(workspace).values.tolist()
    values[unit] = value
    set_code(workspace, values)


def select_with_own_code(workspace: Workspace, row: int) -> None:
    workspace.select_example(row)
    reset_code(workspace)


def reset_code(workspace: Workspace) -> None:
    """Go back to the selected picture's own code."""
    workspace.show({"code": None})
