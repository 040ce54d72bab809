"""The update rules for one weight: by hand, and the compiled ones against the readable."""

from itertools import product

import numpy as np
import pytest

from mlpsim.network import rule_arithmetic

SLOPES = (-3.0, -1.0, -0.5, 0.0, 0.5, 1.0, 3.0)


@pytest.mark.parametrize(
    ("slope", "last_slope", "last_step", "step"),
    [
        (2, 0, 0, -0.2),  # plain descent at first
        (-1, 3, -0.4, 0.1),  # past the bottom: a quarter of the way back
        (1, 3, -0.4, -0.1 - 0.2),  # short of it: on to the bottom, and downhill as well
        (2.5, 3, -0.4, -0.25 - 0.8),  # the bottom is far: no more than twice the last step
        (3, 3, -0.4, -0.3 - 0.8),
        (-4, -3, 0.4, 0.4 + 0.8),  # the parabola has only a top
    ],
)
def test_quickprop(slope, last_slope, last_step, step):
    assert rule_arithmetic.quickprop(*np.array([slope, last_slope, last_step], float), 0.1) == pytest.approx(
        step
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((5, 0, 0.1), (-0.1, 5, 0.1)),
        ((-5, -1, 0.1), (0.12, -5, 0.12)),
        ((5, -1, 0.1), (0, 0, 0.05)),
        ((5, 1, 49), (-50, 5, 50)),
        ((5, -1, 1e-6), (0, 0, 1e-6)),
    ],
)
def test_rprop(before, after):
    assert rule_arithmetic.rprop(*np.array(before, float)) == pytest.approx(after)


@pytest.mark.parametrize(("average", "after"), [(1, (0.5, 1.3)), (-1, (0.2, -0.1)), (0, (0.4, 0.6))])
def test_delta_bar_delta(average, after):
    assert rule_arithmetic.delta_bar_delta(*np.array([2, average, 0.4]), 0.1) == pytest.approx(after)


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("quickprop", [(-0.4, 0.0, 0.4), (0.1,)]),
        ("rprop", [(1e-6, 0.1, 49.0)]),
        ("delta_bar_delta", [(0.4,), (0.1,), (0.5, 0.8), (0.7, 0.0)]),
    ],
)
def test_the_compiled_rules_agree(name, rest):
    numba = pytest.importorskip("numba")
    from mlpsim.network.kernels import rules as kernel_rules

    rule = getattr(kernel_rules, name)
    call = numba.njit(lambda given: rule(*given))  # only compiled code can call it
    for given in product(SLOPES, SLOPES, *rest):
        np.testing.assert_allclose(
            call(given), getattr(rule_arithmetic, name)(*np.array(given)), err_msg=str(given)
        )
