"""The stages that one example goes through, in order."""

from typing import Literal, NamedTuple

from mlpsim.experiment.run import Run


class Stage(NamedTuple):
    kind: Literal["forward", "error", "delta", "update"]
    layer: int

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.layer + 1}" if self.kind in ("forward", "delta") else self.kind

    def title(self, layers: int) -> str:
        if self.kind in ("error", "update"):
            return self.kind.title()
        hidden = "hidden" if layers == 2 else f"hidden {self.layer + 1}"
        where = "output" if self.layer == layers - 1 else hidden
        return f"{'Forward' if self.kind == 'forward' else 'Back'}: {where}"


def goes_back(run: Run) -> bool:
    """Other methods share the way forward, but change their weights by other means."""
    return run.method.has_backward_steps


def stages(layers: int, back: bool) -> list[Stage]:
    forward = [*(Stage("forward", layer) for layer in range(layers)), Stage("error", layers - 1)]
    backward = [*(Stage("delta", layer) for layer in reversed(range(layers))), Stage("update", 0)]
    return forward + backward if back else forward


def stage_called(name: str, offered: list[Stage]) -> Stage:
    """Or the nearest one, since the name may have been chosen for another network."""
    alike = [stage for stage in offered if name.startswith(stage.kind)] or offered[-1:]
    return next((stage for stage in alike if stage.name == name), max(alike))
