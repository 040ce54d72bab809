"""Represents McCulloch-Pitts units, which are wired by hand, as a network of threshold units."""

from types import MappingProxyType

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.learning.backprop import initial_state
from mlpsim.learning.method import Method
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.state import Curves, State
from mlpsim.network.network import Network

MOST_INPUTS = MOST_UNITS = 4
MOST_THRESHOLD = 5  # one more than can be reached, for a unit that never fires
# A link's weight. An inhibitory one outweighs all the others together, which makes it a veto.
NO_LINK, EXCITATORY, INHIBITORY = 0, 1, -10
DOES_NOT_LEARN = "McCulloch-Pitts units do not learn. They are wired by hand, on the window's Train tab."


class McCullochPitts(Method):
    views = "wiring"
    why_no_error_surface = (
        "McCulloch-Pitts units are wired by hand, and have no weights that training could change."
    )
    defaults = MappingProxyType({"hidden": 0, "scale": "none", "epochs": 0, "keep": "last"})
    own_meanings = frozenset({"epochs"})

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        inputs = problem.dataset.inputs
        if (
            inputs.shape[1] > MOST_INPUTS
            or len(problem.coding.classes) != 2
            or not np.isin(inputs, (0, 1)).all()
        ):
            raise InputError(
                f"McCulloch-Pitts units need a truth table: up to {MOST_INPUTS} inputs of 0 or 1, and two "
                "classes. First choose AND, OR or XOR as the source, or the preset Wire a gate."
            )
        if not problem.scaling.is_identity:
            raise InputError("McCulloch-Pitts units take their inputs as 0 and 1. Set the scaling to none.")
        return problem.with_targets(0, 1, False)

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        """Return one unit with no links and a threshold of 1."""
        weights = np.array([[NO_LINK] * problem.train.inputs.shape[1] + [-1]], np.float32)
        return initial_state(Network.layered([weights], ["threshold"]), problem)

    def restarted(self, first: State, problem: Problem, settings: MethodSettings) -> State:
        return initial_state(first.network, problem)

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        return state, np.empty((0, 4))

    def stop_reason(self, state: State, problem: Problem, settings: MethodSettings) -> str | None:
        return "wired"

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        if not _is_wiring(network):
            raise InputError(DOES_NOT_LEARN)
        return initial_state(network, problem)

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        return _is_wiring(state.network)

    def status_text(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        return DOES_NOT_LEARN

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        return DOES_NOT_LEARN


def _is_wiring(network: Network) -> bool:
    small = len(network.layers) <= 2 and max(network.sizes) <= MOST_UNITS
    return (small and network.is_layered) and all(
        layer.activation == "threshold"
        and layer.exists is None
        and np.isin(layer.weights[:, :-1], (NO_LINK, EXCITATORY, INHIBITORY)).all()
        and np.isin(-layer.weights[:, -1], range(MOST_THRESHOLD + 1)).all()
        for layer in network.layers
    )
