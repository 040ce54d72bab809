"""Mistakes counted by label or column."""

from collections import Counter

import numpy as np
import pytest

from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.examples.mistakes import break_down, grouping_by, grouping_names, most_telling_grouping
from mlpsim.experiment.setup.new_run import new_run


@pytest.fixture
def houses(tmp_path):
    """Return a function that reads a table of houses, with the untrained weights on the training rows."""
    random = np.random.default_rng(0)
    lines = ["area,rooms,town,price,sold"]
    for row in range(120):
        area = "" if row % 30 == 0 else 100_000 + row
        town, sold = random.choice(["Ayr", "Bath", "Cork"]), random.choice(["yes", "no"])
        lines.append(f"{area},{row % 3 + 1},{town},{random.normal(50, 9):.2f},{sold}")
    (tmp_path / "houses.csv").write_text("\n".join(lines))
    return lambda target: Evaluation(
        new_run({"source": str(tmp_path / "houses.csv"), "target": target}), False, "train"
    )


def test_pictures_can_be_grouped_by_every_other_label_and_by_their_light():
    problem = new_run({"source": "drawn-faces", "target": "pose"}).problem
    names = grouping_names(problem)
    assert {"person", "eyes", "true class", "brightness", "contrast"} <= set(names)
    assert "pose" not in names
    grouping = grouping_by(problem, "Brightness")
    darkest = grouping.value_of_example == grouping.values.index("darkest")
    brightness = problem.dataset.inputs.mean(axis=1)
    assert brightness[darkest].max() < brightness[~darkest].min()


def test_mistakes_are_counted_for_each_category_with_the_worst_first(houses):
    evaluation = houses("sold")
    problem = evaluation.run.problem
    assert grouping_names(problem) == ["true class", "area", "rooms", "town", "price"]
    towns = problem.dataset.table.cells[2][evaluation.part.rows]
    grouping = grouping_by(problem, "town")
    groups = break_down(evaluation, grouping)
    assert {grouping.values[group.value]: group.examples for group in groups} == Counter(towns)
    assert {grouping.values[group.value]: group.mistakes for group in groups} == Counter(
        towns[evaluation.wrong]
    )
    rates = [group.mistakes / group.examples for group in groups]
    assert [group.error for group in groups] == rates == sorted(rates, reverse=True)


def test_many_numbers_are_divided_into_ranges_that_hold_their_examples(houses):
    problem = houses("sold").run.problem
    assert grouping_by(problem, "rooms").values[:3] == ["1", "2", "3"]
    grouping, areas = grouping_by(problem, "area"), problem.dataset.table.cells[0]
    *ranges, missing = grouping.values
    assert (len(ranges), missing) == (5, "(missing)")
    assert np.array_equal(grouping.value_of_example == 5, np.isnan(areas))
    for place, name in enumerate(ranges):
        inside = areas[grouping.value_of_example == place]
        assert name == f"{inside.min():.0f} to {inside.max():.0f}"


def test_the_column_that_the_mistakes_share_is_found_among_others(tmp_path):
    random = np.random.default_rng(0)
    lines = ["x,name,shop,clerk,sign"]
    for row, x in enumerate(random.normal(size=300)):
        clerk = random.choice(list("ABCD"))
        is_positive = random.random() < 0.5 if clerk == "C" else x > 0  # this clerk writes anything
        lines.append(
            f"{x:.3f},n{row},{random.choice(list('PQRSTU'))},{clerk},{'plus' if is_positive else 'minus'}"
        )
    (tmp_path / "signs.csv").write_text("\n".join(lines))
    run = new_run({"source": str(tmp_path / "signs.csv"), "target": "sign", "epochs": 20}).finished()
    assert most_telling_grouping(Evaluation(run, True, "validation")) == "clerk"


def test_a_regression_is_broken_down_by_its_error_in_the_units_of_the_target(houses):
    evaluation = houses("price")
    run = evaluation.run
    groups = break_down(evaluation, grouping_by(run.problem, "town"))
    overall = np.sqrt(sum(group.error**2 * group.examples for group in groups) / len(evaluation.part))
    assert overall == pytest.approx(run.score("train").rmse, rel=1e-4)
    assert groups[0].error > groups[-1].error
