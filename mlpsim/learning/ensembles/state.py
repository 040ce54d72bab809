"""Defines an ensemble's members, finished and in training, and stores them in `State.memory` as arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Checkpoint, Scores, State
from mlpsim.network.network import Network

Memory = Mapping[str, Any]
_MASKS = ("learns", "exists")


@dataclass(frozen=True, eq=False)
class Member:
    kept: Checkpoint  # its epoch counts from the start of the whole run
    end: int  # the run's epoch when it stopped
    vote: float
    together: Scores  # of the ensemble of all members up to this one


@dataclass(frozen=True, eq=False)
class EnsembleState:
    members: tuple[Member, ...]
    learner: State | None  # the one in training, which counts its own epochs; None between two
    closed: bool = False  # the latest member was the last one wanted

    @property
    def start(self) -> int:
        """Return the run's epoch at which the learner began."""
        return self.members[-1].end if self.members else 0

    @property
    def epoch(self) -> int:
        return self.start + (self.learner.epoch if self.learner else 0)

    @property
    def networks(self) -> list[Network]:
        return [member.kept.network for member in self.members]

    @property
    def votes(self) -> list[float]:
        return [member.vote for member in self.members]

    @classmethod
    def of(cls, state: State, settings: BackpropSettings) -> "EnsembleState":
        memory, kinds = state.memory, settings.activations
        members = tuple(
            Member(
                _checkpoint(memory, f"member{place}", kinds),
                int(memory["ends"][place]),
                float(vote),
                Scores(*memory["together"][place].tolist()),
            )
            for place, vote in enumerate(memory["votes"])
        )
        learner = None
        if "now_weights_0" in memory:
            learner = State(
                _network(memory, "now", kinds),
                [memory[f"step_{n}"] for n in range(len(kinds))],
                state.position,
                _checkpoint(memory, "latest", kinds),
                _checkpoint(memory, "best", kinds),
                state.diverged,
                {key.removeprefix("rule_"): x for key, x in memory.items() if key.startswith("rule_")},
            )
        return cls(members, learner, bool(memory["closed"]))

    def memory(self) -> dict[str, Any]:
        memory: dict[str, Any] = {
            "closed": int(self.closed),
            "votes": np.array(self.votes, float),
            "ends": np.array([member.end for member in self.members], np.int64),
            "together": np.array([member.together for member in self.members], float).reshape(-1, 4),
        }
        for place, member in enumerate(self.members):
            memory |= _of_checkpoint(member.kept, f"member{place}")
        if learner := self.learner:
            memory |= _of_network(learner.network, "now")
            memory |= _of_checkpoint(learner.latest, "latest") | _of_checkpoint(learner.best, "best")
            memory |= {f"step_{n}": step for n, step in enumerate(learner.last_steps)}
            memory |= {f"rule_{key}": value for key, value in learner.memory.items()}
        return memory


def _of_network(network: Network, name: str) -> dict[str, Any]:
    return {
        f"{name}_{field}_{n}": getattr(layer, field)
        for n, layer in enumerate(network.layers)
        for field in ("weights", *_MASKS)
        if getattr(layer, field) is not None
    }


def _network(memory: Memory, name: str, activations: list[str]) -> Network:
    plain = Network.layered([memory[f"{name}_weights_{n}"] for n in range(len(activations))], activations)
    layers = list(plain.layers)
    for n, layer in enumerate(layers):
        if masks := {mask: memory[key] for mask in _MASKS if (key := f"{name}_{mask}_{n}") in memory}:
            layers[n] = replace(layer, **masks)
    return Network(plain.inputs, tuple(layers))


def _of_checkpoint(checkpoint: Checkpoint, name: str) -> dict[str, Any]:
    own = {f"{name}_epoch": checkpoint.epoch, f"{name}_scores": np.array(checkpoint.scores)}
    return own | _of_network(checkpoint.network, name)


def _checkpoint(memory: Memory, name: str, activations: list[str]) -> Checkpoint:
    scores = Scores(*memory[f"{name}_scores"].tolist())
    return Checkpoint(int(memory[f"{name}_epoch"]), _network(memory, name, activations), scores)
