"""Prepares the candidates of one round, and makes the winner part of the network."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part, Problem
from mlpsim.learning.c2fs import wiring
from mlpsim.learning.c2fs.batch import CandidateExamples, CandidateShape, Singles
from mlpsim.network.network import Network

_FIRST_REACH, _FIRST_OWN = 0.3, 0.5  # a new unit begins as a gentle function of its own input


@dataclass(frozen=True, eq=False)
class Candidates:
    """Candidates see the inputs standardized, which suits Rprop. Installing folds that into the weights."""

    problem: Problem
    base: Network  # what the new units are added to
    shared: tuple[int, ...]  # the inputs that every candidate sees
    tried: tuple[int, ...]
    shape: CandidateShape
    mean: Singles
    spread: Singles
    examples: dict[str, CandidateExamples]

    @property
    def miss_sizes(self) -> Singles:
        """Return what a miss of 1 at each output is in the target's own units."""
        return np.array(self.problem.coding.spread, np.float32)

    def first_weights(self, random: np.random.Generator) -> Singles:
        """Return the same first weights for every candidate, so that only their inputs tell them apart."""
        shape = self.shape
        weights = np.zeros((1, shape.size), np.float32)
        units, outputs = shape.split(weights)
        units[:] = random.uniform(-1, 1, units.shape) / np.sqrt(shape.shared + 1)
        outputs[0, :, : shape.frozen] = self.base.weights[-1][:, self.base.inputs :]
        if shape.units == 1:  # its weights to the outputs are zero, so it starts out doing no harm
            units *= _FIRST_REACH
            units[..., -1] = _FIRST_OWN
        else:
            outputs[0, :, shape.frozen :] = random.uniform(-0.5, 0.5, (shape.outputs, shape.units))
        return np.repeat(weights, len(self.tried), axis=0)

    def masks(self) -> tuple[Singles, Singles]:
        """Return masks of the weights that learn (pruned ones do not), and of those that are no biases."""
        learns, penalized = np.ones((2, 1, self.shape.size), np.float32)
        self.shape.split(learns)[1][0, :, : self.shape.frozen] = self._existing_outputs()
        units, outputs = self.shape.split(penalized)
        units[..., -2] = outputs[..., self.shape.frozen - 1] = 0
        return learns, penalized

    def installed(self, weights: Singles, own: int) -> Network:
        """Return the base network with one candidate's units and output weights."""
        (into_units,), (into_outputs,) = self.shape.split(weights[None])
        inputs, old, seen = self.base.inputs, self.shape.frozen - 1, [*self.shared, own]
        layers = list(self.base.layers[:-1])
        for unit in into_units.astype(np.float64):
            row, exists = _empty(1, inputs + len(layers) + 1)
            on_inputs = np.append(unit[: len(self.shared)], unit[-1]) / self.spread[seen]
            np.add.at(row[0], seen, on_inputs)  # its own input may be among the shared ones
            row[0, inputs : inputs + old] = unit[len(self.shared) : -2]
            row[0, -1] = unit[-2] - on_inputs @ self.mean[seen]
            exists[0, [*seen, *range(inputs, inputs + old), -1]] = True
            layers.append(wiring.hidden_unit(row, exists))
        rows, exists = _empty(self.shape.outputs, inputs + len(layers) + 1)
        frozen, new = [*range(inputs, inputs + old), -1], slice(inputs + old, -1)
        rows[:, frozen], exists[:, frozen] = into_outputs[:, : old + 1], self._existing_outputs()
        rows[:, new], exists[:, new] = into_outputs[:, old + 1 :], True
        return Network(inputs, (*layers, wiring.output_layer(rows, exists, self.problem)))

    def _existing_outputs(self) -> NDArray[np.bool_]:
        return self.base.layers[-1].existing[:, self.base.inputs :]


@lru_cache(maxsize=2)  # a round is trained an epoch at a time, perhaps beside a baseline
def prepare_candidates(
    problem: Problem, base: Network | None, shared: tuple[int, ...], tried: tuple[int, ...], units: int
) -> Candidates:
    """Return a round's candidates. Without a `base`, they are whole networks that start from nothing."""
    network = base or wiring.unconnected(problem)
    mean = problem.train.inputs.mean(axis=0, dtype=np.float64).astype(np.float32)
    spread = problem.train.inputs.std(axis=0, dtype=np.float64).astype(np.float32)
    spread[spread <= 1e-6 * np.abs(mean)] = 1

    def examples_of(part: Part) -> CandidateExamples:
        inputs = ((part.inputs - mean) / spread).T
        hidden = network.forward(part.inputs)[1][:, network.inputs : network.places[-1].start]
        frozen = np.vstack([hidden.T, np.ones(len(part))])
        own, both = inputs[list(tried)], np.vstack([inputs[list(shared)], frozen])
        own, both, frozen, targets = (
            np.ascontiguousarray(each, np.float32) for each in (own, both, frozen, part.targets.T)
        )
        return CandidateExamples(own, both, frozen, targets, bool(problem.coding.classes))

    examples = {name: examples_of(problem.parts[name]) for name in ("train", "validation", "selection")}
    return Candidates(problem, network, shared, tried, examples["train"].shape(units), mean, spread, examples)


def _empty(units: int, columns: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    return np.zeros((units, columns)), np.zeros((units, columns), np.bool_)
