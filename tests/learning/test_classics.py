"""The claims of the Classics tab's exhibits, on the first seeds. benchmarks/classics.py runs ten."""

import numpy as np
import pytest

from benchmarks import classics as figures
from mlpsim.experiment.classics import exhibits
from mlpsim.experiment.view_options.classics import ClassicsOptions
from mlpsim.learning.classics import boltzmann, resonance

SEEDS = (1, 2, 3)


def test_no_update_raises_a_hopfield_network_s_energy():
    assert figures.energy_rises(1) == 0


def test_random_patterns_are_recalled_at_a_tenth_of_the_units_and_not_at_a_fifth():
    assert np.mean([figures.recalled_share(seed, "random", 40) for seed in SEEDS]) > 0.8
    assert np.mean([figures.recalled_share(seed, "random", 80) for seed in SEEDS]) < 0.1


def test_hebb_s_rule_holds_few_faces_and_the_projection_rule_all():
    assert figures.recalled_share(1, "faces", 3) == 1
    assert figures.recalled_share(1, "faces", 20) < 0.5
    assert figures.recalled_share(1, "faces", 20, "projection") == 1


def test_the_order_of_the_updates_does_not_favor_the_damaged_units():
    recall = exhibits.HOPFIELD.state(ClassicsOptions(stored_patterns="random"))
    assert 0.07 < recall.updated(len(recall.units) // 2).wrong_share < 0.13


@pytest.mark.parametrize("seed", SEEDS)
def test_a_kohonen_map_orders_itself(seed):
    neighbors, chance = figures.pose_agreement(seed)
    assert figures.line_is_ordered(seed)
    assert neighbors > chance + 0.1


@pytest.mark.parametrize("seed", SEEDS)
def test_more_vigilance_gives_more_categories_and_they_stay(seed):
    assert np.all(np.diff(figures.categories(seed)) > 0)
    stable = later = figures.played(exhibits.RESONANCE, seed)
    for _ in range(2 * len(stable.patterns)):
        later = later.after_next_pattern()
    assert later.prototypes is stable.prototypes
    assert later.members == stable.members


def test_art_rejects_the_most_active_category_if_it_matches_too_little():
    small, large, pattern = np.array([[1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1], [1, 1, 1, 1, 0, 0]], bool)
    assert resonance.search((small, large), pattern, 0.5) == [(0, 0.5)]
    assert resonance.search((small, large), pattern, 0.7) == [(0, 0.5), (1, 0.75)]
    assert resonance.search((small, large), pattern, 0.8)[-1].category == 2


def test_the_boltzmann_distribution_of_two_units_is_the_one_worked_by_hand():
    weights = boltzmann.TEMPERATURE * np.log([[2, 5], [5, 3]])
    assert boltzmann.exact_distribution(weights)[1] == pytest.approx(np.array([1, 2, 3, 30]) / 36)
    assert figures.sampling_gap(weights, 1) < 0.01


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_a_trained_boltzmann_machine_s_samples_match_the_exact_distribution(seed):
    machine = figures.played(exhibits.BOLTZMANN, seed)
    assert figures.sampling_gap(machine.weights, seed) < 0.015
    shown = np.mean(machine.sampled_shares[-40:], axis=0)
    assert shown == pytest.approx(np.mean(machine.exact_shares[-40:], axis=0), abs=0.02)


def test_a_boltzmann_machine_finds_four_codes_only_with_its_free_phase():
    assert exhibits.has_steady_codes(figures.played(exhibits.BOLTZMANN, 1))
    assert figures.played(exhibits.BOLTZMANN, 1, free_phase=False).code_count == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_pole_is_balanced_with_the_critic_and_not_without(seed):
    assert figures.balancing(seed, critic=True)[0]
    assert figures.balancing(seed, critic=False)[2] < 2000


@pytest.mark.parametrize("seed", SEEDS)
def test_the_four_wirings_behave_as_braitenberg_describes(seed):
    fear, aggression = (figures.driving(seed, crossed, "excite") for crossed in (False, True))
    love, explorer = (figures.driving(seed, crossed, "inhibit") for crossed in (False, True))
    assert min(fear[0], explorer[0]) > 5
    assert aggression[0] < 1 < aggression[1]
    assert love[0] < 2
    assert love[1] < 0.1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_canceller_s_weights_approach_the_least_squares_filter(seed):
    assert max(figures.cancelling(seed)) < 0.01


@pytest.mark.parametrize(
    ("name", "field"),
    [
        *(("canceller", "path"), ("resonance", "chosen"), ("hopfield", "units"), ("kohonen", "weights")),
        *(("pole", "weights"), ("vehicles", "trails"), ("boltzmann", "weights")),
    ],
)
def test_pausing_changes_neither_the_result_nor_an_earlier_state(name, field):
    exhibit, options = exhibits.EXHIBITS[name], ClassicsOptions(stored_patterns="random")
    first = exhibit.state(options)
    before = np.copy(getattr(first, field))
    whole = exhibit.advance(first, options, 60)
    in_parts = exhibit.advance(exhibit.advance(first, options, 23), options, 37)
    assert np.array_equal(getattr(whole, field), getattr(in_parts, field))
    assert np.array_equal(getattr(first, field), before)
    assert not np.array_equal(getattr(whole, field), before)
