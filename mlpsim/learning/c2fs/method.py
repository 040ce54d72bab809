"""Defines C2FS as a method: when it stops, how it goes on from an edit, and what it says of itself."""

from dataclasses import replace
from types import MappingProxyType

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.learning.c2fs import growing, wiring
from mlpsim.learning.c2fs.gain_ratio import gain_ratios
from mlpsim.learning.c2fs.record import Round, SelectionRecord
from mlpsim.learning.c2fs.settings import C2fsSettings
from mlpsim.learning.method import Method
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.state import Curves, Scores, State
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network

_USUAL_ROUNDS = 12


class C2fs(Method):
    views = "c2fs"
    why_no_error_surface = "This network gains weights as it grows, so its path lies on no one error surface."
    uses = frozenset({*C2fsSettings.controls(), "max_units", "error", "l2", "epochs", "keep", "seed"})
    defaults = MappingProxyType({"split": (40, 20, 20, 20), "epochs": 100_000, "l2": 0.0001})
    own_meanings = frozenset({"epochs", "l2"})
    grows = trains_in_numpy = True

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        _check_split(problem)
        return problem.with_targets(0, 1, False)

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        network = wiring.unconnected(problem)
        with one_thread():
            merits = gain_ratios(problem) if settings.selection == "gain-ratio" else np.empty(0)
            start = Round.of(network, problem, 0, -1, np.full(network.inputs, np.nan, np.float32))
            return growing.state_between_rounds(SelectionRecord((start,), None, merits), network, 0, problem)

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        last, curves = state.epoch - (-steps // len(problem.train)), []
        with one_thread():
            while state.epoch < last and not self.stop_reason(state, problem, settings):
                state = growing.after_epoch(state, problem, settings)
                curves.append(state.latest.scores)
        return state, np.array(curves).reshape(-1, len(Scores._fields))

    def stop_reason(self, state: State, problem: Problem, settings: MethodSettings) -> str | None:
        record = SelectionRecord.of(state)
        if not record.race:
            if settings.idle_rounds and record.done - record.kept >= settings.idle_rounds:
                return "patience"
            if record.done >= _most_rounds(problem, settings):
                return "max_units"
        return "epochs" if state.epoch >= settings.epochs else None

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        """Put the network in place of the round that it was made from, and drop the later rounds."""
        record, number = SelectionRecord.of(state), len(network.layers) - 1
        if settings.selection == "wrapper" and number:  # whose networks differ in their inputs, not in size
            used = set(wiring.used_inputs(network).tolist())
            number = max([1, *(n for n, each in enumerate(record.rounds) if each.winner in used)])
        if number > record.done or not wiring.is_grown_here(network):
            raise InputError("C2FS can only go on from a network that it has grown.")
        with one_thread():
            rounds = (*record.rounds[:number], record.rounds[number].rescored(network, problem))
            record = replace(record, rounds=rounds, race=None, first=number)
            return growing.state_between_rounds(record, network, state.epoch, problem)

    def with_examples(self, state: State, problem: Problem, settings: MethodSettings) -> State:
        """Start the present round again, and score the earlier ones afresh."""
        _check_split(problem)
        record = SelectionRecord.of(state)
        with one_thread():
            rounds = tuple(each.rescored(each.network(problem), problem) for each in record.rounds)
            record = replace(record, rounds=rounds, race=None)
            return growing.state_between_rounds(record, state.network, state.epoch, problem)

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        try:
            _check_split(problem)
            return (
                not state.position
                and wiring.is_grown_here(state.network)
                and _has_valid_record(state, problem, settings)
            )
        except (InputError, TypeError, AttributeError, LookupError, ValueError):  # missing, or misshapen
            return False

    def expected_epochs(self, problem: Problem, settings: MethodSettings) -> int:
        most = _most_rounds(problem, settings)
        return settings.round_epochs * max(min(most, _USUAL_ROUNDS) if settings.idle_rounds else most, 1)

    def status_text(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        record, inputs = SelectionRecord.of(state), state.network.inputs
        others = counted(inputs - len(record.rounds[-1].inputs), "input")
        what = {
            "c2fs": f"trying {counted(inputs, 'input')}, each on a new hidden unit of its own",
            "gain-ratio": "training one new unit, on the next input in gain-ratio order",
            "wrapper": f"trying {others} more, each in a whole new network",
        }
        return f"Round {record.done + 1}: {what[settings.selection]}."

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        record, reason = SelectionRecord.of(state), self.stop_reason(state, problem, settings)
        if reason not in ("patience", "max_units"):
            return ""
        if reason == "patience":
            why = f"since the last {record.done - record.kept} gained less than one standard error"
        elif record.done < settings.max_units:
            why = "and no input is left to try"
        else:
            why = "the most that Most units allows"
        number = record.kept if settings.keep == "best" else record.done
        used = f"{len(record.rounds[number].inputs)} of {counted(state.network.inputs, 'input')}"
        return f"Stopped after {counted(record.done, 'round')}, {why}. Round {number} is kept, with {used}."

    def milestones(self, state: State) -> list[tuple[int, str]]:
        rounds = SelectionRecord.of(state).rounds[1:]
        return [(each.epoch, str(number)) for number, each in enumerate(rounds, start=1)]

    def chosen_inputs(self, state: State, network: Network) -> list[int] | None:
        return SelectionRecord.of(state).in_order(wiring.used_inputs(network))


def _check_split(problem: Problem) -> None:
    if len(problem.validation) and problem.parts.get("selection"):
        return
    if problem.dataset.given_split is None:
        cure = "Give a split of four shares, such as 40/20/20/20, and enough examples to fill them."
    else:
        cure = "Give a validation set, which it halves, and a split of four shares, such as 40/20/20/20."
    raise InputError(f"C2FS needs examples for training, for stopping and for selection. {cure}")


def _most_rounds(problem: Problem, settings: MethodSettings) -> int:
    """Return the limit on rounds. Only C2FS itself can choose an input again."""
    inputs = problem.train.inputs.shape[1]
    return settings.max_units if settings.selection == "c2fs" else min(settings.max_units, inputs)


def _has_valid_record(state: State, problem: Problem, settings: MethodSettings) -> bool:
    record, inputs = SelectionRecord.of(state), state.network.inputs
    outputs = problem.train.targets.shape[1]
    valid = (
        0 <= record.first <= record.kept
        and record.work >= 0
        and record.merits.shape == (inputs if settings.selection == "gain-ratio" else 0,)
        and all(
            -1 <= each.winner < inputs
            and 0 <= each.epoch <= state.epoch
            and min(each.error, each.margin) >= 0
            and each.scores.shape == (inputs,)
            and each.network(problem).sizes[-1] == outputs
            for each in record.rounds
        )
    )
    if not (valid and (race := record.race)):
        return valid
    candidates = growing.candidates_for(state, record, problem, settings)
    shapes = {each.shape for each in (race.weights, race.slopes, race.sizes, race.best)}
    same = shapes == {(len(candidates.tried), candidates.shape.size)} and race.errors.shape == (
        len(candidates.tried),
    )
    return same and race.age >= 0 and tuple(race.tried.tolist()) == candidates.tried
