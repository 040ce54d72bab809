"""What the user can select in a run, besides an example."""

from dataclasses import dataclass
from typing import NamedTuple

from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.edited_picture import EditedPicture


class Unit(NamedTuple):
    """A unit's place in the network. Layer 0 is the first one after the inputs."""

    layer: int
    number: int


@dataclass(frozen=True, eq=False)
class Probe:
    """The selected example as the user has altered it. It is only looked at, and never learned from."""

    inputs: Floats  # unscaled
    edits: EditedPicture | None = None  # what made the inputs, if they are a picture's
