"""Tables with two plausible readings: each gives the right one, or a refusal that names both."""

import numpy as np
import pytest

import mlpsim
from mlpsim.errors import InputError
from tests.data.tables.support import columns, noise, problem_of, read, said, write

X, Z, ANSWERS = noise(120), noise(120, 1), ["no", "no", "yes"] * 40
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.csv"


def test_a_percentage_is_read_alike_whatever_the_other_rows_hold(path):
    model = mlpsim.train(write(path, r=[f"{10 + n / 2}%" for n in range(120)], y=X), epochs=1)
    for others in ([], [15], [15, 40, 80], [0.2, 0.3], ["20%"]):
        assert model.predict({"r": [0.5, 30, *others]}).inputs[:2, 0] == pytest.approx([0.5, 0.3])


@pytest.mark.parametrize("others", [[], [15, 80], [0.6, 0.8]])
@pytest.mark.parametrize("step", [0.5, 0.01])
def test_a_number_that_training_had_as_percent_and_as_a_fraction_is_refused(path, step, others):
    model = mlpsim.train(write(path, r=[f"{n * step:g}%" for n in range(120)], y=X), epochs=1)
    with pytest.raises(InputError, match=r"could mean 0\.5% or 50%"):
        model.predict({"r": [0.5, *others]})


def test_a_percent_sign_that_training_lacked_is_judged_cell_by_cell(path):
    model = mlpsim.train(write(path, r=np.linspace(0, 1, 120), y=X), epochs=1)
    assert model.predict({"r": ["15%", "90%"]}).inputs[:, 0] == pytest.approx([0.15, 0.9])
    with pytest.raises(InputError, match=r"could mean 0\.4 or 0\.004"):
        model.predict({"r": ["15%", "90%", "0.4%"]})


@pytest.mark.parametrize(
    ("name", "cells", "classes", "told"),
    [
        ("hypothesis", ["null", "alternative"] * 60, 2, "'null' counts as a value"),
        ("finish", [f"{n % 9}:{n % 60:02}:20" for n in range(120)], 0, "durations in seconds"),
        ("index", noise(120, 2), 0, ""),
        ("code", ["01", "1", "001"] * 40, 3, "set numeric=code"),
        ("price", [*range(100_000, 250_000, 10_000)] * 8, 0, "set task=classification"),
        ("age", [*range(18, 30)] * 10, 12, "set task=regression"),
        ("letter", [*range(24)] * 5, 0, "set task=classification"),
        ("kids", ["3+"] * 6 + [0, 1, 2] * 38, 4, "'3+' in row 2"),
        ("kids", ["many"] * 6 + [0, 1, 2] * 38, 4, "set numeric=kids"),
    ],
)
def test_the_last_column_stays_the_target_and_keeps_every_row(path, name, cells, classes, told):
    problem = problem_of(write(path, x=X, z=Z, **{name: cells}))
    assert (problem.coding.target, len(problem.coding.classes)) == (name, classes)
    assert not problem.skipped and told in said(problem)


@pytest.mark.parametrize(
    ("given", "both"),
    [
        ({"bought": ANSWERS, "x": X, "sex_f": [0, 1] * 60, "sex_m": [1, 0] * 60}, "bought or sex_f, sex_m"),
        ({"x": X, "sold": [0, 1, 1] * 40, "f": [0, 1] * 60, "m": [1, 0] * 60}, "sold or f, m"),
        ({"label": ["Sony", "EMI"] * 60, "x": X, "hit": ANSWERS}, "label or hit"),
        ({"x": X, "z": Z, "city": [f"Town {n % 70}" for n in range(120)]}, "z or city"),
        ({"x": X, "z": Z, "time": [f"09:{n % 60:02}:00" for n in range(120)]}, "z or time"),
        ({"x": X, "rain": [12.5, 12.5, *[0, 1] * 59]}, "classes or a quantity.* 12.5 in row 2"),
    ],
)
def test_a_target_or_task_in_doubt_is_refused_with_both_readings(path, given, both):
    with pytest.raises(InputError, match=f"could be {both}. Set ta"):
        problem_of(write(path, **given))


def test_the_last_nominal_attribute_of_an_arff_file_is_its_class(tmp_path):
    path = tmp_path / "t.arff"
    header = "@relation r\n@attribute label {p,q}\n@attribute x real\n@attribute c {no,yes}\n@data\n"
    path.write_text(header + "".join(f"{'pq'[n % 2]},{X[n]},{ANSWERS[n]}\n" for n in range(120)))
    assert problem_of(path).coding.target == "c"


def test_a_duration_is_seconds_in_training_and_in_a_lone_example(path):
    model = mlpsim.train(write(path, lap=["59:30", "1:15:20", "26:00:00"] * 40, x=X, y=Z), epochs=1)
    assert model.predict({"lap": ["1:15:20", "59:30"], "x": [0, 0]}).inputs[:, 0].tolist() == [4520, 3570]


def test_a_last_row_of_rounded_sums_is_no_example(path):
    x, z = np.abs(X).tolist(), np.abs(Z).tolist()
    problem = problem_of(write(path, x=[*x, round(sum(x))], z=[*z, round(sum(z) + 3)]))
    assert len(problem.dataset) == 120 and "row 122 of t.csv: it holds the sums" in said(problem)


@pytest.mark.parametrize("width", [2, 3, 4])
def test_the_comments_that_octave_writes_are_neither_names_nor_examples(width):
    top = f"# Created by Octave\n# name: X\n# type: matrix\n# rows: 120\n# columns: {width}\n"
    table = read(top + "".join(f" {x}" * width + "\n" for x in X))
    assert columns(table) == {f"column {place + 1}": X for place in range(width)}


def test_the_refusal_of_a_table_without_inputs_says_what_was_left_out(path):
    with pytest.raises(InputError, match=r"followers is left out because it holds names .* set use"):
        problem_of(write(path, followers=[f"{n}K" for n in range(120)], y=X))


def test_digits_that_double_precision_cannot_hold_are_reported(path):
    assert "steps of 256" in said(problem_of(write(path, t=[17 * 10**17 + 10 * n for n in range(120)], y=X)))
    assert not said(problem_of(write(path, t=[17 * 10**17 + 10**9 * n for n in range(120)], y=X)))
