"""Runs the outer loop: train the outputs, train the candidates, install the winner, and begin again."""

from dataclasses import replace
from functools import cache

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.cascade import phases, readable, wiring
from mlpsim.learning.cascade.growth import CANDIDATES, OUTPUTS, Growth
from mlpsim.learning.cascade.phases import WORST, Best, Doubles, Engine, Learners, PhaseSettings
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.state import Checkpoint, Curves, Scores, State, limits
from mlpsim.learning.stopwatch import importing_kernels
from mlpsim.network.network import Network
from mlpsim.network.rule_arithmetic import FIRST_SIZE

FEW_INPUTS = 12  # with more, first weights of ±1 would saturate every unit
_LARGEST_GUESS = 5  # for a new output weight; the published one grows without bound as the error shrinks


@cache
def engine() -> Engine:
    """Return the compiled engine if numba loads. It is imported late because that takes a while."""
    try:
        with importing_kernels():
            from mlpsim.learning.cascade import kernels
    except (ImportError, OSError):  # llvmlite raises the second if its library will not load
        return readable.ENGINE
    return kernels.ENGINE


def drawn_weights(shape: tuple[int, int], inputs: int, settings: MethodSettings, epoch: int) -> Doubles:
    usual = 1 if inputs <= FEW_INPUTS else (shape[1] - 1) ** -0.5
    reach = settings.first_range or usual
    return np.random.default_rng([settings.seed, epoch]).uniform(-reach, reach, shape)


def state_from_network(
    network: Network, problem: Problem, settings: MethodSettings, before: State | None
) -> State:
    """Return the state at the start of an output phase, for a network that training did not just make."""
    epoch, units = before.epoch if before else 0, len(network.layers) - 1
    installed, settled = np.full(units, epoch, np.int64), np.full(units + 1, epoch, np.int64)
    if before:
        old = Growth.of(before)
        shared = min(units, old.units)
        installed[:shared], settled[:shared] = old.installed[:shared], old.settled[:shared]
    outputs = wiring.centered(network)
    row = readable.record(outputs, *wiring.examples(network, problem), _stopping_rules(problem, settings))
    no_pool = np.empty((0, outputs.shape[1])), np.empty(0, np.bool_), np.empty((1, 0))
    memory = _rule_memory(outputs, settings)
    growth = Growth(OUTPUTS, _clock(), outputs, *no_pool, *memory, float(row[WORST]), installed, settled)
    now = Checkpoint(epoch, network, Scores(*_curves(row[None], problem)[0].tolist()))
    return State(network, [], 0, now, now, memory=growth._asdict())


def trained(state: State, problem: Problem, settings: MethodSettings, epochs: int) -> tuple[State, Curves]:
    """Train for this many epochs, or to the end of one phase."""
    growth, network = Growth.of(state), state.network
    if growth.stalled:
        growth = _with_new_pool(growth, network, settings, state.epoch)
    elif growth.over:
        growth, network = _installed(growth, network, problem, settings, state.epoch)
    epochs = min(epochs, max(settings.phase_epochs - growth.age, 1))
    if growth.phase == CANDIDATES:
        return _train_candidates(state, growth, problem, settings, epochs)
    return _train_outputs(state, growth, network, problem, settings, epochs)


def remaining_error(growth: Growth, network: Network, problem: Problem) -> Doubles:
    """Return the error e, with a row for each output and a column for each training example."""
    training, linear = wiring.examples(network, problem)[0], not problem.coding.classes
    return readable.errors(readable.answers(growth.outputs, training.table, linear), training.targets, linear)


def _train_outputs(
    state: State, growth: Growth, network: Network, problem: Problem, settings: MethodSettings, epochs: int
) -> tuple[State, Curves]:
    units = Learners(*_copies(growth.outputs, growth), network.layers[-1].learning)
    options = PhaseSettings(
        phases.RULES.index(settings.rule),
        settings.output_rate / len(problem.train),
        settings.output_decay,
        1e30,  # within float32
        phases.OUTPUT_CHANGE,
        settings.output_patience,
        settings.phase_epochs,
    )
    best = Best(np.array([state.best.scores.validation_error]), np.empty_like(growth.outputs))
    clock, records = growth.clock.copy(), np.empty((epochs, WORST + 1))
    parts, stopping = wiring.examples(network, problem), _stopping_rules(problem, settings)
    done = engine().train_outputs(units, options, clock, *parts, stopping, best, records)
    if done == -1:
        return replace(state, diverged=True), np.empty((0, 4))
    if done < 0:  # once more, as far as it was sound
        return _train_outputs(state, growth, network, problem, settings, -done - 1)

    def checkpoint(place: int, weights: Doubles) -> Checkpoint:
        scores = Scores(*curves[place].tolist())
        return Checkpoint(state.epoch + place + 1, wiring.with_outputs(network, weights), scores)

    curves = _curves(records[:done], problem)
    latest, kept = checkpoint(done - 1, units.weights), state.best
    if best.error[0] < kept.scores.validation_error:
        kept = checkpoint(int(np.nanargmin(curves[:, 2])), best.weights)
    growth = growth._replace(
        clock=clock,
        outputs=units.weights,
        slopes=units.slopes,
        steps=units.steps,
        worst=float(records[done - 1, WORST]),
        settled=np.append(growth.settled[:-1], latest.epoch),
    )
    return State(latest.network, [], 0, latest, kept, memory=growth._asdict()), curves


def _train_candidates(
    state: State, growth: Growth, problem: Problem, settings: MethodSettings, epochs: int
) -> tuple[State, Curves]:
    """Train the pool of candidates. The network itself stands still meanwhile, and so do its curves."""
    table = wiring.examples(state.network, problem)[0].table
    error = np.ascontiguousarray(readable.normalized_errors(remaining_error(growth, state.network, problem)))
    units = Learners(*_copies(growth.pool, growth), np.ones(growth.pool.shape, np.bool_))
    options = PhaseSettings(
        phases.RULES.index(settings.rule),
        settings.candidate_rate / table.size,
        0.0,
        phases.LARGEST_WEIGHT,
        phases.CANDIDATE_CHANGE,
        settings.candidate_patience,
        settings.phase_epochs,
    )
    clock, race = growth.clock.copy(), np.empty((epochs + 1, len(growth.pool)))
    done = engine().train_candidates(units, options, clock, table, error, growth.gaussian, race)
    if not (np.isfinite(race[: done + 1]).all() and np.isfinite(units.slopes).all()):
        return replace(state, diverged=True), np.empty((0, 4))
    race = np.concatenate([growth.race[:-1], race[: done + 1]])
    growth = growth._replace(
        clock=clock, pool=units.weights, slopes=units.slopes, steps=units.steps, race=race
    )
    latest = replace(state.latest, epoch=state.epoch + done)
    return replace(state, latest=latest, memory=growth._asdict()), np.tile(latest.scores, (done, 1))


def _with_new_pool(growth: Growth, network: Network, settings: MethodSettings, epoch: int) -> Growth:
    count = settings.candidates
    pool = drawn_weights((count, growth.outputs.shape[1]), network.inputs, settings, epoch)
    gaussian = np.full(count, settings.unit_type == "gaussian")
    if settings.unit_type == "mixed":  # the kinds take turns, so that a pool of one is mixed too
        gaussian = (np.arange(count) + growth.units) % 2 == 1
    slopes, steps = _rule_memory(pool, settings)
    return growth._replace(
        phase=CANDIDATES,
        clock=_clock(),
        pool=pool,
        gaussian=gaussian,
        race=np.zeros((1, count)),
        slopes=slopes,
        steps=steps,
    )


def _installed(
    growth: Growth, network: Network, problem: Problem, settings: MethodSettings, epoch: int
) -> tuple[Growth, Network]:
    """Install and freeze the winner. Its output weights start against the error that it follows."""
    error = remaining_error(growth, network, problem)
    network = wiring.with_unit(network, growth.pool[growth.leader], growth.activation(growth.leader))
    values = wiring.examples(network, problem)[0].table[-2].astype(np.float64)
    guess = np.clip(-readable.normalized_errors(error) @ values, -_LARGEST_GUESS, _LARGEST_GUESS)
    outputs = np.insert(growth.outputs, -1, guess, axis=1)
    if not problem.coding.classes:  # for linear outputs the best weight is known
        spread = values - values.mean()
        outputs[:, -2] = -error @ spread / (spread @ spread + 1e-3)
        outputs[:, -1] -= outputs[:, -2] * values.mean() * network.layers[-1].learning[:, -1]
    slopes, steps = _rule_memory(outputs, settings)
    growth = growth._replace(
        phase=OUTPUTS,
        clock=_clock(),
        outputs=outputs,
        slopes=slopes,
        steps=steps,
        installed=np.append(growth.installed, epoch),
        settled=np.append(growth.settled, epoch),
    )
    return growth, network


def _clock() -> Doubles:
    return np.zeros(phases.OVER + 1)


def _rule_memory(weights: Doubles, settings: MethodSettings) -> tuple[Doubles, Doubles]:
    first_step = FIRST_SIZE if settings.rule == "rprop" else 0.0
    return np.zeros(weights.shape), np.full(weights.shape, first_step)


def _copies(weights: Doubles, growth: Growth) -> tuple[Doubles, Doubles, Doubles]:
    return weights.copy(), growth.slopes.copy(), growth.steps.copy()


def _stopping_rules(problem: Problem, settings: MethodSettings) -> phases.PhaseStoppingRules:
    coding = problem.coding
    spread = np.full(len(coding.output_names), coding.spread, np.float64)
    return phases.PhaseStoppingRules(
        not coding.classes, coding.slack, spread, settings.tolerance, limits(settings, problem).diverged_error
    )


def _curves(records: Doubles, problem: Problem) -> Curves:
    curves = records[:, :WORST].copy()
    if not problem.coding.classes:
        curves[:, 1::2] = np.nan
    return curves
