"""Says how each exhibit begins, steps and ends. Its state is kept among the display options."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

from mlpsim.errors import InputError
from mlpsim.experiment.classics import examples
from mlpsim.experiment.view_options.classics import ClassicsOptions, ExhibitStates, Shelf
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.classics import canceller, hopfield, kohonen, pole, vehicles
from mlpsim.learning.classics.boltzmann import BoltzmannMachine
from mlpsim.learning.classics.resonance import Resonance

ExhibitState = TypeVar("ExhibitState")
MOST_TRIALS, MOST_CYCLES = 200, 1500
_CYCLES_WITHOUT_CODES = 150  # for a Boltzmann machine whose settings rule out four codes
STEADY_CYCLES = 40  # for which a Boltzmann machine must keep four codes
_STEPS_FOR_EACH_SWEEP = 40  # of a Hopfield network
_VEHICLE_STEPS = 250
_MAP_SHAPES = {"grid": (10, 10), "line": (1, 40)}
_FACE_MAP_SHAPES = {"grid": (6, 6), "line": (1, 12)}


@dataclass(frozen=True, eq=False)
class Exhibit(Generic[ExhibitState]):
    name: str  # of its section and its view
    novelty: str  # what it has that a multi-layer perceptron lacks
    start_options: tuple[str, ...]  # `start` gets the seed and these, so a change begins again
    start: Callable[..., ExhibitState]
    advance: Callable[[ExhibitState, ClassicsOptions, int], ExhibitState]  # by a number of steps
    is_finished: Callable[[ExhibitState], bool]
    steps_per_second: Callable[[ExhibitState, ClassicsOptions], float]
    live_options: tuple[str, ...] = ()
    start_inputs: tuple[str, ...] = ()  # `start` gets these last; they are set in the view, not by a control
    plays_on: bool = False  # whether the window keeps it moving after it has finished
    is_instant: bool = False  # whether a whole run is so quick that it can follow a slider

    def state(self, options: ClassicsOptions) -> ExhibitState:
        """Return the state on show: as far as it was played with these options, or else the first."""
        values, played = self._start_values(options), options.exhibit_states or ExhibitStates()
        began_with, state = played.by_name.get(self.name, ((), None))
        current: ExhibitState = state if began_with == values else _first_state(self, values)
        return current

    def change(self, workspace: Workspace, change: Callable[[ExhibitState], ExhibitState]) -> None:
        options = workspace.display
        played = options.exhibit_states or ExhibitStates()
        entry = self._start_values(options), change(self.state(options))
        workspace.show({"exhibit_states": replace(played, by_name={**played.by_name, self.name: entry})})

    def step(self, workspace: Workspace, count: int = 1) -> None:
        self.change(workspace, lambda state: self.advance(state, workspace.display, count))

    def reset(self, workspace: Workspace) -> None:
        self.change(workspace, lambda _: _first_state(self, self._start_values(workspace.display)))

    def finish(self, workspace: Workspace) -> None:
        self.change(workspace, lambda state: self.finished(state, workspace.display))

    def finished(self, state: ExhibitState, options: ClassicsOptions) -> ExhibitState:
        """Return the state at which playing ends."""
        while not self.is_finished(state):
            state = self.advance(state, options, max(round(self.steps_per_second(state, options) / 30), 1))
        return state

    def _start_values(self, options: ClassicsOptions) -> tuple[Any, ...]:
        return options.exhibit_seed, *(
            getattr(options, key) for key in (*self.start_options, *self.start_inputs)
        )


@lru_cache(maxsize=8)
def _first_state(exhibit: Exhibit[Any], values: tuple[Any, ...]) -> Any:
    return exhibit.start(*values)


def _one_by_one(
    step: Callable[[ExhibitState, ClassicsOptions], ExhibitState],
    is_finished: Callable[[ExhibitState], bool] = lambda _: False,
) -> Callable[[ExhibitState, ClassicsOptions, int], ExhibitState]:
    """Return a function that takes a number of steps, or fewer if the exhibit finishes."""

    def advance(state: ExhibitState, options: ClassicsOptions, count: int) -> ExhibitState:
        for _ in range(count):
            if is_finished(state):
                break
            state = step(state, options)
        return state

    return advance


def _first_recall(seed: int, kind: str, count: int, rule: str, shelf: Shelf) -> hopfield.Recall:
    if kind == "own":
        patterns = examples.drawn_patterns(shelf.drawings[:count])
    else:
        patterns = examples.binary_patterns(kind, count, seed)
    stored = patterns[patterns.min(axis=1) < 0]  # an empty sheet is not stored
    weights = hopfield.hebb_weights(stored) if rule == "hebb" else hopfield.projection_weights(stored)
    return hopfield.Recall.of_damaged(patterns, weights, seed, min(shelf.chosen, count - 1))


def _first_map(seed: int, kind: str, shape: str, neighbors_learn: bool) -> kohonen.KohonenMap:
    shapes = _FACE_MAP_SHAPES if kind == "faces" else _MAP_SHAPES
    points = examples.map_examples(kind, seed)
    return kohonen.KohonenMap.untrained(points, shapes[shape], neighbors_learn, seed)


def has_steady_codes(machine: BoltzmannMachine) -> bool:
    return machine.code_counts[-STEADY_CYCLES:] == (4,) * STEADY_CYCLES


def _has_stopped_learning(machine: BoltzmannMachine) -> bool:
    can_find_codes = machine.has_free_phase and machine.codes.shape[1] > 1
    last_cycle = MOST_CYCLES if can_find_codes else _CYCLES_WITHOUT_CODES
    return has_steady_codes(machine) or len(machine.code_counts) >= last_cycle


def _pole_pace(balancer: pole.Balancer, options: ClassicsOptions) -> float:
    """Return real time, or a pace that rises during a trial, so that no trial takes more than seconds."""
    if balancer.first_success or not options.fast_trials:
        return 1 / pole.STEP_SECONDS
    return min(max(6 * balancer.steps, 400), 8000)


CANCELLER = Exhibit[canceller.Canceller](
    "canceller",
    "Unlike a multi-layer perceptron, it learns while it is in use, and the output we want is its error.",
    ("lms_rate", "hum_drifts"),
    lambda seed, rate, drifts: canceller.Canceller.untrained(rate, drifts, seed),
    lambda state, _, count: state.after(count),
    lambda state: len(state.cleaned) == canceller.SAMPLES,
    lambda *_: canceller.SAMPLES_PER_SECOND,
    is_instant=True,
)
RESONANCE = Exhibit[Resonance](
    "resonance",
    "Unlike a multi-layer perceptron, it makes a new category for a new kind of input, and keeps the old.",
    ("vigilance", "letter_count"),
    lambda seed, vigilance, count: Resonance(examples.letters(count, seed), vigilance),
    _one_by_one(lambda state, _: state.after_next_pattern(), lambda state: state.is_stable),
    lambda state: state.is_stable,
    lambda state, _: 3 if len(state.chosen) < len(state.patterns) else 10,
    is_instant=True,
)
HOPFIELD = Exhibit[hopfield.Recall](
    "hopfield",
    "Unlike a multi-layer perceptron, it feeds its outputs back, until it has settled into a memory.",
    ("stored_patterns", "stored_count", "storage_rule"),
    _first_recall,
    _one_by_one(
        lambda state, _: state.updated(len(state.units) // _STEPS_FOR_EACH_SWEEP),
        lambda state: state.is_stable,
    ),
    lambda state: state.is_stable,
    lambda state, _: 12 if state.updates < len(state.units) else 40,
    start_inputs=("shelf",),
)
KOHONEN = Exhibit[kohonen.KohonenMap](
    "kohonen",
    "Unlike a multi-layer perceptron, it needs no targets, and its units have places: neighbors learn alike.",
    ("map_examples", "map_shape", "neighbors_learn"),
    _first_map,
    lambda state, _, count: state.trained(count),
    lambda state: state.presented == kohonen.PRESENTATIONS,
    lambda state, _: min(10 + 2 * state.presented, 330),  # the first few examples change the most
)
POLE = Exhibit[pole.Balancer](
    "pole",
    "Unlike a multi-layer perceptron, it is never told the right output, but only that it has failed.",
    ("critic",),
    lambda seed, has_critic: pole.Balancer(has_critic, seed),
    lambda state, _, count: state.after(count),
    lambda state: state.first_success is not None or len(state.failed_trials) >= MOST_TRIALS,
    _pole_pace,
    live_options=("fast_trials",),
    plays_on=True,
)
VEHICLES = Exhibit[vehicles.Vehicles](
    "vehicles",
    "Unlike a multi-layer perceptron, it has a body, so its outputs decide what its next inputs will be.",
    (),
    vehicles.Vehicles.around_the_middle,
    _one_by_one(
        lambda state, options: state.moved(
            options.light, options.wires_crossed, options.wire_sign == "excite"
        )
    ),
    lambda state: state.steps >= _VEHICLE_STEPS,
    lambda *_: 1 / vehicles.STEP_SECONDS,
    live_options=("wires_crossed", "wire_sign"),
    plays_on=True,
)
BOLTZMANN = Exhibit[BoltzmannMachine](
    "boltzmann",
    "Unlike a multi-layer perceptron, it learns to produce its examples, and passes no error back.",
    ("boltzmann_hidden", "free_phase"),
    lambda seed, hidden, has_free_phase: BoltzmannMachine.untrained(hidden, has_free_phase, seed),
    _one_by_one(lambda state, _: state.after_cycle(), _has_stopped_learning),
    _has_stopped_learning,
    lambda state, _: min(6 + len(state.code_counts) / 4, 80),
)
EXHIBITS: dict[str, Exhibit[Any]] = {
    each.name: each for each in (CANCELLER, RESONANCE, HOPFIELD, KOHONEN, POLE, VEHICLES, BOLTZMANN)
}


def exhibit_in_front(options: ClassicsOptions) -> Exhibit[Any]:
    if options.exhibit not in EXHIBITS:
        raise InputError("The timeline has nothing to play. Open one of its entries first.")
    return EXHIBITS[options.exhibit]


def choose_pattern(workspace: Workspace, place: int) -> None:
    """Damage another of the Hopfield network's stored patterns."""
    _change_shelf(workspace, chosen=place)


def draw_on_sheet(workspace: Workspace, pixels: frozenset[int], erases: bool = False) -> None:
    """Make pixels of the chosen drawing dark, or light again. The network stores the result at once."""
    drawings, chosen = list(workspace.display.shelf.drawings), HOPFIELD.state(workspace.display).chosen
    drawings[chosen] = drawings[chosen] - pixels if erases else drawings[chosen] | pixels
    _change_shelf(workspace, drawings=tuple(drawings))


def clear_sheet(workspace: Workspace) -> None:
    """Erase the whole of the chosen drawing."""
    draw_on_sheet(workspace, frozenset(range(len(HOPFIELD.state(workspace.display).units))), erases=True)


def _change_shelf(workspace: Workspace, **changes: Any) -> None:
    played = workspace.display.exhibit_states or ExhibitStates()
    workspace.show({"exhibit_states": replace(played, shelf=replace(played.shelf, **changes))})
    HOPFIELD.reset(workspace)


def shove_pole(workspace: Workspace, direction: int | None = None) -> None:
    """Knock the pole to the left (−1) or right (1), or by default against the way in which it leans."""
    workspace.check_unlocked("shove-pole")
    POLE.change(workspace, lambda state: state.shoved(direction or (-1 if state.cart.angle > 0 else 1)))
