"""What each exhibit of the Classics tab must show, over 10 seeds: python -m benchmarks.classics

Each function measures one seed. tests/learning/test_classics.py asserts the same figures for fewer seeds.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlpsim.experiment.classics import examples, exhibits
from mlpsim.experiment.classics.exhibits import Exhibit, ExhibitState
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.view_options.classics import ClassicsOptions
from mlpsim.learning.classics import boltzmann
from mlpsim.learning.classics.hopfield import Recall

SEEDS = range(1, 11)
RECALLED = 0.05  # a recall succeeds with fewer wrong pixels than this share, as in Hopfield's paper
_MOST_CUES = 20


def played(exhibit: Exhibit[ExhibitState], seed: int, **changes: Any) -> ExhibitState:
    options = ClassicsOptions(exhibit_seed=seed, **changes)
    return exhibit.finished(exhibit.state(options), options)


def recalled_share(seed: int, patterns: str, count: int, rule: str = "hebb") -> float:
    """Return the share of the first 20 stored patterns that come back after a fifth is flipped."""
    options = {"stored_patterns": patterns, "stored_count": count, "storage_rule": rule}
    first, successes = exhibits.HOPFIELD.state(ClassicsOptions(exhibit_seed=seed).updated(options)), []
    for chosen in range(min(count, _MOST_CUES)):
        recall = Recall.of_damaged(first.patterns, first.weights, seed, chosen)
        while not recall.is_stable:
            recall = recall.updated(len(recall.units))
        successes.append(recall.wrong_share < RECALLED)
    return float(np.mean(successes))


def energy_rises(seed: int) -> int:
    """Return how many single updates raise the energy of an overloaded network."""
    options = ClassicsOptions(exhibit_seed=seed, stored_patterns="random", stored_count=80)
    recall = exhibits.HOPFIELD.state(options)
    for _ in range(2 * len(recall.units)):
        recall = recall.updated(1)
    return int(np.sum(np.diff(recall.energies) > 0))


def line_is_ordered(seed: int) -> bool:
    """Return whether the units of a line follow one another along the arc."""
    x, y = (played(exhibits.KOHONEN, seed, map_examples="arc", map_shape="line").weights - 0.5).T
    turns = np.diff(np.arctan2(x, y))  # the arc's gap, where this angle jumps, is at the bottom
    return bool(np.all(turns > 0) or np.all(turns < 0))


def pose_agreement(seed: int) -> tuple[float, float]:
    return played(exhibits.KOHONEN, seed, map_examples="faces").agreement(examples.faces().labels["pose"])


def categories(seed: int) -> list[int]:
    """Return the number of categories at each vigilance from 0.1 to 0.9, in steps of 0.2."""
    vigilances = (0.1, 0.3, 0.5, 0.7, 0.9)
    return [len(played(exhibits.RESONANCE, seed, vigilance=each).prototypes) for each in vigilances]


def passes_until_stable(seed: int) -> float:
    states = [played(exhibits.RESONANCE, seed, vigilance=tenths / 10) for tenths in range(1, 11)]
    return max(state.last_change / len(state.patterns) for state in states)


def sampling_gap(weights: Any, seed: int) -> float:
    """Return the total variation distance between 200,000 sampled states and the exact distribution."""
    random = np.random.default_rng(seed)
    states = np.array([boltzmann.sample_at_equilibrium(weights, random) for _ in range(800)])
    numbers = (states @ 2 ** np.arange(len(weights))).astype(int).ravel()
    exact = boltzmann.exact_distribution(weights)[1]
    return float(np.abs(np.bincount(numbers, minlength=len(exact)) / len(numbers) - exact).sum() / 2)


def encoder(seed: int) -> tuple[bool, int, float, float]:
    """Return whether four codes last, when they first appear, and the gap after 20 cycles and at the end."""
    options, exhibit = ClassicsOptions(exhibit_seed=seed), exhibits.BOLTZMANN
    early = exhibit.advance(exhibit.state(options), options, 20)
    last = exhibit.finished(early, options)
    first = (*last.code_counts, 4).index(4) + 1
    gaps = sampling_gap(early.weights, seed), sampling_gap(last.weights, seed)
    return exhibits.has_steady_codes(last), first, *gaps


def balancing(seed: int, critic: bool) -> tuple[bool, int, int]:
    """Return whether a trial lasted 10,000 steps, how many trials there were, and the longest."""
    balancer = played(exhibits.POLE, seed, critic=critic)
    return balancer.first_success is not None, len(balancer.trials), max(balancer.trials)


def driving(seed: int, crossed: bool, sign: str) -> tuple[float, float]:
    """Return the vehicles' mean distance from the light, which is 4.3 at first, and their speed, at 10 s."""
    vehicles = played(exhibits.VEHICLES, seed, wires_crossed=crossed, wire_sign=sign)
    return float(vehicles.distances(0).mean()), float(vehicles.wheels.mean())


def cancelling(seed: int) -> tuple[float, float]:
    canceller = played(exhibits.CANCELLER, seed)
    return canceller.weight_gap, canceller.noise_left


def solves_xor(seed: int, method: str) -> bool:
    return new_run({"source": "xor", "method": method, "seed": seed}).finished().stop_reason == "solved"


def report(measure: Callable[[int], Any], *titles: str) -> None:
    """Print a row for each figure that the function returns."""
    results = np.array([measure(seed) for seed in SEEDS], float).reshape(len(SEEDS), -1)
    for title, values in zip(titles, results.T, strict=True):
        figures = (values.mean(), np.median(values), values.min(), values.max())
        print(f"| {title} |", " | ".join(f"{figure:.4g}" for figure in figures), "|", flush=True)


def main() -> None:
    print("| Figure | Mean | Median | Least | Most |\n|---|---|---|---|---|")
    report(energy_rises, "Hopfield: updates that raise the energy")
    loads = [("random", count, "hebb") for count in (20, 40, 56, 80)]
    loads += [("faces", count, "hebb") for count in (5, 8, 10, 20)] + [("faces", 20, "projection")]
    for patterns, count, rule in loads:
        measure = partial(recalled_share, patterns=patterns, count=count, rule=rule)
        report(measure, f"Hopfield: share recalled of {count} {patterns}, by {rule}")
    report(line_is_ordered, "Kohonen: the line is ordered")
    report(pose_agreement, "Kohonen: neighbors that share a pose", "Kohonen: any two units that do")
    report(categories, *(f"ART: categories at vigilance 0.{tenths}" for tenths in (1, 3, 5, 7, 9)))
    report(passes_until_stable, "ART: passes until the last change, at the slowest vigilance")
    titles = ("four codes last", "cycles until four codes", "sampling gap early", "sampling gap at the end")
    report(encoder, *(f"Boltzmann: {title}" for title in titles))
    for critic, name in ((True, "Pole with critic"), (False, "Pole without critic")):
        report(partial(balancing, critic=critic), f"{name}: balanced", f"{name}: trials", f"{name}: longest")
    for crossed, wires in ((False, "straight"), (True, "crossed")):
        for sign in ("excite", "inhibit"):
            name = f"Vehicles, {wires} wires that {sign}"
            report(partial(driving, crossed=crossed, sign=sign), f"{name}: distance", f"{name}: speed")
    report(cancelling, "Canceller: gap to the least-squares weights", "Canceller: noise left")
    for method in ("perceptron", "rosenblatt"):
        report(partial(solves_xor, method=method), f"XOR solved by {method}")


if __name__ == "__main__":
    main()
