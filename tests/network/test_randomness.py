from collections import Counter

import numpy as np
import pytest

from mlpsim.network.randomness import INPUT_NOISE, SHIFT, draw, gaussian, mix, noise_pool, shifted, shuffled


def test_mix_is_splitmix64():
    assert mix(0) == 0xE220A8397B1DCDAF


def test_every_order_is_equally_likely():
    counts = Counter(tuple(shuffled(3, 1, epoch)) for epoch in range(3000))
    assert len(counts) == 6
    assert all(sorted(order) == [0, 1, 2] and 420 < count < 580 for order, count in counts.items())


def test_noise_is_standard_normal_and_uncorrelated():
    noise = np.array([gaussian(noise_pool(8), draw(1, INPUT_NOISE, 0, i), 8) for i in range(10_000)])
    assert noise.mean() == pytest.approx(0, abs=0.02)
    assert np.cov(noise.T) == pytest.approx(np.eye(8), abs=0.06)
    assert np.mean(np.abs(noise) > 1.96) == pytest.approx(0.05, abs=0.005)
    assert abs(np.corrcoef(noise[:-1].ravel(), noise[1:].ravel())[0, 1]) < 0.02


def test_a_longer_pool_begins_as_a_shorter_one_does():
    assert np.array_equal(noise_pool(500)[: len(noise_pool(5))], noise_pool(5))


def test_shifts_reach_every_offset_and_repeat_the_edge():
    image = np.arange(20.0).reshape(4, 5)
    padded = np.pad(image, 2, mode="edge")
    possible = {padded[y : y + 4, x : x + 5].tobytes() for y in range(5) for x in range(5)}
    assert {shifted(image, draw(1, SHIFT, 0, i), 2).tobytes() for i in range(400)} == possible
