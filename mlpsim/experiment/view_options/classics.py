"""The views of the Classics tab, and the options of its exhibits."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf

from mlpsim.experiment.classics.examples import MOST_STORED
from mlpsim.settings import ANY_CASE, AS_DECIMAL, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "history": ("classics", "a timeline from 1943 to 1986, whose entries open presets and exhibits"),
    "canceller": ("classics", "Widrow's noise canceller taking the hum out of a heartbeat"),
    "resonance": ("classics", "ART 1 sorting letters into categories"),
    "hopfield": ("classics", "a Hopfield network and a linear memory recalling a damaged pattern"),
    "kohonen": ("classics", "a Kohonen map unfolding over points or faces"),
    "pole": ("classics", "an actor and a critic learning to balance a pole"),
    "vehicles": ("classics", "Braitenberg's vehicles around a light"),
    "boltzmann": ("classics", "a Boltzmann machine learning the 4-2-4 encoder"),
}
# The values at which the slider of each numeric option stops.
SLIDER_STOPS: dict[str, tuple[float, ...]] = {
    "exhibit_seed": tuple(range(1, 21)),
    "lms_rate": (0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
    "vigilance": tuple(tenths / 10 for tenths in range(1, 11)),
    "letter_count": tuple(range(2, 27)),
    "stored_count": (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 60, 70, 80, MOST_STORED),
    "boltzmann_hidden": (1, 2, 3),
}


@dataclass(frozen=True)
class Shelf:
    """Holds what the user has done to a Hopfield network's patterns, which outlasts a change of options."""

    chosen: int = 0  # the pattern that is damaged
    drawings: tuple[frozenset[int], ...] = (frozenset(),) * MOST_STORED  # the dark pixels of each sheet


@dataclass(frozen=True, eq=False)
class ExhibitStates:
    """Holds the state of each exhibit that was played, under its name and the options that it began with."""

    by_name: dict[str, tuple[tuple[Any, ...], Any]] = field(default_factory=dict)
    shelf: Shelf = field(default_factory=Shelf)


class ClassicsOptions(Settings):
    exhibit: Annotated[
        Literal["history", "canceller", "resonance", "hopfield", "kohonen", "pole", "vehicles", "boltzmann"],
        ANY_CASE,
    ] = setting(
        "Exhibit",
        "What the Classics tab shows.",
        Effect.LIVE,
        default="history",
        choices={
            "history": "Timeline",
            "canceller": "Noise",
            "resonance": "ART",
            "hopfield": "Hopfield",
            "kohonen": "Kohonen",
            "pole": "Pole",
            "vehicles": "Vehicles",
            "boltzmann": "Boltzmann",
        },
    )
    exhibit_seed: Annotated[int, Field(ge=0, lt=2**32)] = setting(
        "Seed", "Decides all that is random in the exhibit.", Effect.LIVE, default=1
    )
    lms_rate: Annotated[float, Field(gt=0, le=1), AS_DECIMAL] = setting(
        "Rate",
        "The learning rate η of the LMS rule. Too small is slow, and too large distorts the heartbeat.",
        Effect.LIVE,
        default=0.005,
    )
    hum_drifts: bool = setting(
        "Drifting hum",
        "Lets the phase of the hum change slowly, so that no fixed weights can cancel it.",
        Effect.LIVE,
        default=False,
    )
    vigilance: Annotated[float, Field(gt=0, le=1), AS_DECIMAL] = setting(
        "Vigilance",
        "The share of a letter's pixels that a category's prototype must have, in order to take it.",
        Effect.LIVE,
        default=0.5,
    )
    letter_count: Annotated[int, Field(ge=2, le=26)] = setting(
        "Letters", "How many letters of the alphabet are presented.", Effect.LIVE, default=26
    )
    stored_patterns: Annotated[Literal["faces", "drawings", "random", "own"], ANY_CASE] = setting(
        "Patterns",
        "What the network stores. Faces and digits have much in common, and random patterns do not.",
        Effect.LIVE,
        default="faces",
        choices={"faces": "faces", "drawings": "digits", "random": "random patterns", "own": "your drawings"},
    )
    stored_count: Annotated[int, Field(ge=1, le=MOST_STORED)] = setting(
        "Stored", "How many patterns are stored in the same weights.", Effect.LIVE, default=3
    )
    storage_rule: Annotated[Literal["hebb", "projection"], ANY_CASE] = setting(
        "Storage rule",
        "Hebb's rule adds the patterns up. The projection rule also allows for what they have in common.",
        Effect.LIVE,
        default="hebb",
        choices={"hebb": "Hebb's rule", "projection": "projection rule"},
    )
    map_examples: Annotated[Literal["square", "arc", "faces"], ANY_CASE] = setting(
        "Examples",
        "What the map learns from. It is given no labels.",
        Effect.LIVE,
        default="square",
        choices={"square": "points in a square", "arc": "points on an arc", "faces": "faces"},
    )
    map_shape: Annotated[Literal["grid", "line"], ANY_CASE] = setting(
        "Map",
        "How the units are arranged, which decides who their neighbors are.",
        Effect.LIVE,
        default="grid",
        choices={"grid": "grid of units", "line": "line of units"},
    )
    neighbors_learn: bool = setting(
        "Neighbors learn",
        "Moves the winner's neighbors on the map too. Without it, only the winner moves.",
        Effect.LIVE,
        default=True,
    )
    critic: bool = setting(
        "Critic",
        "Lets a second unit learn to predict failure, so that the actor is judged after every push.",
        Effect.LIVE,
        default=True,
    )
    fast_trials: bool = setting(
        "Fast",
        "Hurries through the trials until the pole is balanced. Without it, the cart moves in real time.",
        Effect.LIVE,
        default=True,
    )
    wires_crossed: bool = setting(
        "Crossed wires", "Joins each sensor to the wheel on the other side.", Effect.LIVE, default=False
    )
    wire_sign: Annotated[Literal["excite", "inhibit"], ANY_CASE] = setting(
        "Sign",
        "Whether light on a sensor makes its wheel faster or slower.",
        Effect.LIVE,
        default="excite",
        choices={"excite": "wires excite", "inhibit": "wires inhibit"},
    )
    light_x: Annotated[float, Field(ge=-8, le=8), AS_DECIMAL] = setting(
        "Light x", "How far to the right of the middle the vehicles' light is.", Effect.LIVE, default=0.0
    )
    light_y: Annotated[float, Field(ge=-5, le=5), AS_DECIMAL] = setting(
        "Light y", "How far above the middle the vehicles' light is.", Effect.LIVE, default=0.0
    )
    boltzmann_hidden: Annotated[int, Field(ge=1, le=3)] = setting(
        "Hidden units", "The units through which the two visible groups are joined.", Effect.LIVE, default=2
    )
    free_phase: bool = setting(
        "Free phase",
        "Subtracts what the machine does by itself. Without it, the rule is Hebb's and weights only grow.",
        Effect.LIVE,
        default=True,
    )
    # Here they go wherever the workspace does: into a walkthrough's copies, its checks and the figures.
    exhibit_states: InstanceOf[ExhibitStates] | None = setting(
        "Exhibits", "How far each exhibit has been played.", Effect.LIVE, default=None, unset="none"
    )

    @property
    def shelf(self) -> Shelf:
        return (self.exhibit_states or ExhibitStates()).shelf

    @property
    def light(self) -> complex:
        return complex(self.light_x, self.light_y)
