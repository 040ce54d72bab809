"""A round, an epoch at a time: the candidates train, and the best on the selection set is installed."""

from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.all_settings import LearningSettings
from mlpsim.learning.c2fs import batch
from mlpsim.learning.c2fs.contest import Contest, contest
from mlpsim.learning.c2fs.record import Race, Round, SelectionRecord
from mlpsim.learning.state import Checkpoint, State, measure
from mlpsim.network.network import Network
from mlpsim.network.rules import FIRST_SIZE, rprop


def contest_for(
    state: State, record: SelectionRecord, problem: Problem, settings: LearningSettings
) -> Contest:
    """The three ways of choosing differ only here: in which inputs are tried, and on what."""
    chosen, inputs = tuple(record.in_order(record.rounds[-1].inputs)), range(state.network.inputs)
    if settings.selection == "wrapper":
        others = tuple(place for place in inputs if place not in chosen)
        return contest(problem, None, chosen, others, settings.wrapper_units)
    tried = tuple(inputs)
    if settings.selection == "gain-ratio":
        tried = (int(np.argsort(-record.merits, kind="stable")[record.done]),)
    return contest(problem, state.network, () if settings.own_input_only else chosen, tried, 1)


def after_epoch(state: State, problem: Problem, settings: LearningSettings) -> State:
    record, epoch = SelectionRecord.of(state), state.epoch + 1
    given = contest_for(state, record, problem, settings)
    race = _trained(record.race or _started(given, settings.seed, record.done), given, settings)
    record = replace(record, race=race, work=record.work + race.weights.size * len(problem.train))
    if race.age < settings.round_epochs:
        return replace(state, latest=replace(state.latest, epoch=epoch), memory=record.as_memory())
    errors = batch.errors(race.best, given.shape, given.examples["selection"], given.miss_sizes)
    best = int(errors.argmin())
    network = given.installed(race.best[best], given.tried[best])
    scores = np.full(network.inputs, np.nan, np.float32)
    scores[race.tried] = errors
    finished = Round.of(network, problem, epoch, given.tried[best], scores)
    return settled(record.with_round(finished), network, epoch, problem)


def settled(record: SelectionRecord, network: Network, epoch: int, problem: Problem) -> State:
    """The state whose last round has this network."""
    latest = best = Checkpoint(epoch, network, measure(network, problem))
    if record.kept < record.done:
        kept = record.rounds[record.kept]
        smaller = kept.network(problem)
        best = Checkpoint(kept.epoch, smaller, measure(smaller, problem))
    return State(network, [], 0, latest, best, memory=record.as_memory())


def _started(given: Contest, seed: int, rounds_done: int) -> Race:
    weights = given.first_weights(np.random.default_rng([seed, rounds_done]))
    errors = batch.errors(weights, given.shape, given.examples["validation"], given.miss_sizes)
    slopes, sizes = np.zeros_like(weights), np.full_like(weights, FIRST_SIZE)
    return Race(0, np.array(given.tried), weights, slopes, sizes, weights, errors)


def _trained(race: Race, given: Contest, settings: LearningSettings) -> Race:
    learns, penalized = given.masks()
    slopes = batch.slopes(race.weights, given.shape, given.examples["train"], settings.error != "squared")
    slopes += 2 * settings.l2 * penalized * race.weights
    step, slopes, sizes = (np.asarray(a, np.float32) for a in rprop(slopes * learns, race.slopes, race.sizes))
    weights = race.weights + step
    errors = batch.errors(weights, given.shape, given.examples["validation"], given.miss_sizes)
    best = np.where((errors < race.errors)[:, None], weights, race.best)
    return Race(race.age + 1, race.tried, weights, slopes, sizes, best, np.fmin(errors, race.errors))
