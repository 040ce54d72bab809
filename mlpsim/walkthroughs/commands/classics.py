"""What can be done and measured on the Classics tab."""

import math
from collections.abc import Callable

import numpy as np

from mlpsim.experiment.classics import examples
from mlpsim.experiment.classics.exhibits import (
    BOLTZMANN,
    CANCELLER,
    HOPFIELD,
    KOHONEN,
    POLE,
    RESONANCE,
    VEHICLES,
    Exhibit,
    ExhibitState,
    exhibit_in_front,
    shove_pole,
)
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.classics.kohonen import KohonenMap
from mlpsim.walkthroughs.commands.definitions import Measure, Value, button


def _of(exhibit: Exhibit[ExhibitState], about: str, read: Callable[[ExhibitState], Value]) -> Measure:
    """Return a measure that has a value only while its exhibit is the chosen one."""

    def value(workspace: Workspace) -> Value:
        is_chosen = workspace.display.exhibit == exhibit.name
        return read(exhibit.state(workspace.display)) if is_chosen else math.nan

    return Measure(about, value)


def _has_finished(workspace: Workspace) -> bool:
    if workspace.display.exhibit == "history":
        return False
    exhibit = exhibit_in_front(workspace.display)
    return exhibit.is_finished(exhibit.state(workspace.display))


def _light_distance(workspace: Workspace) -> float:
    if workspace.display.exhibit != VEHICLES.name:
        return math.nan
    return float(VEHICLES.state(workspace.display).distances(workspace.display.light).mean())


def _pose_agreement(state: KohonenMap) -> float:
    is_of_faces = state.examples.shape[1] > 2
    return state.agreement(examples.faces().labels["pose"])[0] if is_of_faces else math.nan


MEASURES = {
    "exhibit_finished": Measure("The exhibit has been played to its end", _has_finished),
    "noise_left": _of(CANCELLER, "In the canceller's last second, as a share", lambda s: s.noise_left),
    "filter_gap": _of(CANCELLER, "From the least-squares weights, as a share", lambda s: s.weight_gap),
    "categories": _of(RESONANCE, "How many categories ART has made", lambda s: len(s.prototypes)),
    "wrong_pixels": _of(HOPFIELD, "In the Hopfield network's state, as a share", lambda s: s.wrong_share),
    "energy_rises": _of(
        HOPFIELD, "How often its energy went up", lambda s: int(np.sum(np.diff(s.energies) > 1e-9))
    ),
    "map_order": _of(KOHONEN, "The share of examples whose two nearest units touch", lambda s: s.orderliness),
    "pose_agreement": _of(KOHONEN, "How often neighbors on the face map share a pose", _pose_agreement),
    "pole_trials": _of(POLE, "How many trials of the pole balancer have begun", lambda s: len(s.trials)),
    "longest_trial": _of(POLE, "The most steps for which the pole has stayed up", lambda s: max(s.trials)),
    "light_distance": Measure("The vehicles' mean distance from the light", _light_distance),
    "vehicle_speed": _of(VEHICLES, "The vehicles' mean speed", lambda s: float(s.wheels.mean())),
    "boltzmann_codes": _of(BOLTZMANN, "The different codes of the four patterns", lambda s: s.code_count),
    "boltzmann_cycles": _of(BOLTZMANN, "Its learning cycles so far", lambda s: len(s.code_counts)),
}
BUTTONS = ("play", "step-exhibit", "reset-exhibit", "shove-pole")
ACTIONS = {
    "play": button("Play", lambda w: exhibit_in_front(w.display).finish(w), ["play"], slow=True),
    "step-exhibit": button("One step", lambda w: exhibit_in_front(w.display).step(w), ["step-exhibit"]),
    "reset-exhibit": button("Reset", lambda w: exhibit_in_front(w.display).reset(w), ["reset-exhibit"]),
    "shove-pole": button("Shove", shove_pole),
}
