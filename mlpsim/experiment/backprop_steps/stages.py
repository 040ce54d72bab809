"""The stages that one example goes through, in order."""

from typing import Literal, NamedTuple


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


def stages(layers: int, back: bool) -> list[Stage]:
    forward = [*(Stage("forward", layer) for layer in range(layers)), Stage("error", layers - 1)]
    backward = [*(Stage("delta", layer) for layer in reversed(range(layers))), Stage("update", 0)]
    return forward + backward if back else forward


def stage_called(name: str, offered: list[Stage]) -> Stage:
    """Return the stage of this name or the nearest one. The name may have been chosen for another network."""
    alike = [stage for stage in offered if name.startswith(stage.kind)] or offered[-1:]
    return next((stage for stage in alike if stage.name == name), max(alike))
