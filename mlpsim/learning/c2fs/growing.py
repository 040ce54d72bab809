"""Runs a round an epoch at a time: the candidates train, and the best on the selection set is installed."""

from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.c2fs import batch
from mlpsim.learning.c2fs.candidates import Candidates, prepare_candidates
from mlpsim.learning.c2fs.record import Race, Round, SelectionRecord
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.state import Checkpoint, State, measure
from mlpsim.network.network import Network
from mlpsim.network.rule_arithmetic import FIRST_SIZE, rprop


def candidates_for(
    state: State, record: SelectionRecord, problem: Problem, settings: MethodSettings
) -> Candidates:
    """Return the next round's candidates. The three ways of choosing inputs differ only here."""
    chosen, inputs = tuple(record.in_order(record.rounds[-1].inputs)), range(state.network.inputs)
    if settings.selection == "wrapper":
        others = tuple(place for place in inputs if place not in chosen)
        return prepare_candidates(problem, None, chosen, others, settings.wrapper_units)
    tried = tuple(inputs)
    if settings.selection == "gain-ratio":
        tried = (int(np.argsort(-record.merits, kind="stable")[record.done]),)
    return prepare_candidates(problem, state.network, () if settings.own_input_only else chosen, tried, 1)


def after_epoch(state: State, problem: Problem, settings: MethodSettings) -> State:
    record, epoch = SelectionRecord.of(state), state.epoch + 1
    candidates = candidates_for(state, record, problem, settings)
    race = _trained(record.race or _started(candidates, settings.seed, record.done), candidates, settings)
    record = replace(record, race=race, work=record.work + race.weights.size * len(problem.train))
    if race.age < settings.round_epochs:
        return replace(state, latest=replace(state.latest, epoch=epoch), memory=record.as_memory())
    errors = batch.errors(
        race.best, candidates.shape, candidates.examples["selection"], candidates.miss_sizes
    )
    best = int(errors.argmin())
    network = candidates.installed(race.best[best], candidates.tried[best])
    scores = np.full(network.inputs, np.nan, np.float32)
    scores[race.tried] = errors
    finished = Round.of(network, problem, epoch, candidates.tried[best], scores)
    return state_between_rounds(record.with_round(finished), network, epoch, problem)


def state_between_rounds(record: SelectionRecord, network: Network, epoch: int, problem: Problem) -> State:
    """Return the state whose last round has this network."""
    latest = best = Checkpoint(epoch, network, measure(network, problem))
    if record.kept < record.done:
        kept = record.rounds[record.kept]
        smaller = kept.network(problem)
        best = Checkpoint(kept.epoch, smaller, measure(smaller, problem))
    return State(network, [], 0, latest, best, memory=record.as_memory())


def _started(candidates: Candidates, seed: int, rounds_done: int) -> Race:
    weights = candidates.first_weights(np.random.default_rng([seed, rounds_done]))
    errors = batch.errors(weights, candidates.shape, candidates.examples["validation"], candidates.miss_sizes)
    slopes, sizes = np.zeros_like(weights), np.full_like(weights, FIRST_SIZE)
    return Race(0, np.array(candidates.tried), weights, slopes, sizes, weights, errors)


def _trained(race: Race, candidates: Candidates, settings: MethodSettings) -> Race:
    learns, penalized = candidates.masks()
    slopes = batch.slopes(
        race.weights, candidates.shape, candidates.examples["train"], settings.error != "squared"
    )
    slopes += 2 * settings.l2 * penalized * race.weights
    step, slopes, sizes = (np.asarray(a, np.float32) for a in rprop(slopes * learns, race.slopes, race.sizes))
    weights = race.weights + step
    errors = batch.errors(weights, candidates.shape, candidates.examples["validation"], candidates.miss_sizes)
    best = np.where((errors < race.errors)[:, None], weights, race.best)
    return Race(race.age + 1, race.tried, weights, slopes, sizes, best, np.fmin(errors, race.errors))
