"""Works out the update that one example would bring, by the run's own rule."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlpsim.experiment.backprop_steps.trace import Trace, Weight
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning import readable, rule_memory
from mlpsim.learning.state import State, zero_steps
from mlpsim.network.activations import Floats
from mlpsim.network.backprop import Descent
from mlpsim.network.network import Layer
from mlpsim.network.update_rules import Adaptation, Remembered


@dataclass(frozen=True, eq=False)
class Update:
    """The update of `state` from the traced example alone."""

    trace: Trace
    state: State
    settings: Experiment

    @classmethod
    def of(cls, trace: Trace, run: Run) -> "Update":
        """Return the run's update. Plain descent stands in for a rule that needs all the examples."""
        state, settings = run.state, run.experiment
        needs_all_examples = settings.update_rule.whole_batch
        if not settings.update_rule.has_schedule:
            settings = settings.model_copy(update={"schedule": "constant", "warm_up": 0})
        if needs_all_examples:
            settings = settings.model_copy(update={"rule": "momentum", "momentum": 0.0})
        if needs_all_examples or trace.network is not state.network:  # the memory does not belong to it
            state = replace(state, network=trace.network, last_steps=zero_steps(trace.network), memory={})
        return cls(trace, state, settings)

    @property
    def number(self) -> int:
        """The count of this update from 1, under a rule that counts them."""
        return rule_memory.updates(self.state) + 1

    @cached_property
    def descent(self) -> Descent:
        return readable.scheduled_descent(self.settings, self.state.epoch)

    @property
    def adaptation(self) -> Adaptation:
        return self.settings.adaptation(self.number)

    def remembered_for(self, at: Weight) -> Remembered:
        """Return what the last update left for one weight."""
        return Remembered(*(each[at.unit, at.source] for each in self._recalled[at.layer]))

    def rule_numbers(self, at: Weight) -> dict[str, float]:
        """Return the numbers by which the rule gets from one weight's gradient to its step."""
        layer, gradient, last = self._of_unit(at)
        rule = self.settings.update_rule
        slope = rule.slope(layer, gradient, self.descent, self.adaptation)
        numbers = rule.working(slope, last, self.descent, self.adaptation)
        return {name: float(values[0, at.source]) for name, values in numbers.items()}

    def new_weight(self, at: Weight) -> float:
        weights, _ = self.settings.update_rule.update(*self._of_unit(at), self.descent, self.adaptation)
        return float(weights[0, at.source])

    def applied(self) -> State:
        """Return the state with every weight updated, and with what the rule remembers of that."""
        rule, network = self.settings.update_rule, self.state.network
        weights, remembered = [], []
        with np.errstate(over="ignore"):
            for index, (layer, last) in enumerate(zip(network.layers, self._recalled, strict=True)):
                new, now = rule.update(
                    layer, self.trace.gradients(index), last, self.descent, self.adaptation
                )
                weights.append(new.astype(np.float32))
                remembered.append([each.astype(np.float32) for each in now])
        steps, slopes, rates, squares = zip(*remembered, strict=True)
        memory = rule_memory.remembered(
            self.settings, self.number, slopes=slopes, rates=rates, squares=squares
        )
        return replace(
            self.state, network=network.with_weights(weights), last_steps=list(steps), memory=memory
        )

    @cached_property
    def _recalled(self) -> list[Remembered]:
        return rule_memory.recalled(self.state, self.settings)

    def _of_unit(self, at: Weight) -> tuple[Layer, Floats, Remembered]:
        """Return the weight's unit as a layer of its own, with its gradient and its part of the memory."""
        whole, row = self.state.network.layers[at.layer], slice(at.unit, at.unit + 1)
        layer = replace(
            whole, weights=whole.weights[row], learns=None if whole.learns is None else whole.learns[row]
        )
        last = Remembered(*(each[row] for each in self._recalled[at.layer]))
        return layer, self.trace.gradients(at.layer, row), last
