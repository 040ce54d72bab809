import math

import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs import measures
from mlpsim.walkthroughs.expressions import Expression, value_text
from mlpsim.walkthroughs.questions import as_number


def workspace_on(**settings):
    return Workspace(Project(new_run(settings)))


@pytest.fixture(scope="module")
def trained():
    workspace = workspace_on(source="moons", hidden="4,2", activation="tanh", rate=0.25, epochs=12)
    workspace.train()
    return workspace


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 ** 2 - -1", 20),
        ("abs(-2) + round(2.6) + min(1, 2) + max(1, 2)", 8),
        ("0.1 + 0.2 == 0.3", True),
        ("0 < rate < 0.2", False),
        ("0 < rate <= 0.25", True),
        ("finished and not diverged", True),
        ("diverged or epoch > 12", False),
        ("activation == 'Tanh' and hidden == '4,2' and patience == 'off'", True),
        ("batch == 'all'", False),
        ("show_tab", "train"),
        ("mine / 2", 3.5),
        ("percent(0.925)", "92.5%"),
        ("1 / 0", math.inf),
        ("when(epoch > 4)", 5),
        ("when(train_error < 0)", math.inf),
        ("rises(epoch)", 12),
        ("mean(epoch)", 6),
        ("at(train_error, 12) == train_error", True),
        ("lowest(validation_error) == at(validation_error, best_epoch)", True),
        ("highest(epoch - lowest(epoch + 1))", 11),
    ],
)
def test_value(trained, text, expected):
    value = Expression.parse(text).value(trained, {"mine": 7.0})
    assert value == expected
    assert isinstance(value, bool) == isinstance(expected, bool)


@pytest.mark.parametrize("missing", ["test_error", "at(train_error, 13)", "0 / 0", "activation + 1"])
def test_what_does_not_exist_fails_every_comparison_but_unequal(trained, missing):
    signs = ("<", "<=", ">", ">=", "==", "!=")
    assert [s for s in signs if Expression.parse(f"{missing} {s} 1").holds(trained, {})] == ["!="]
    assert not Expression.parse(missing).holds(trained, {})


@pytest.mark.parametrize("settings", [{"source": "xor", "hidden": 0}, {"source": "sine"}])
def test_every_name_has_a_value_before_training(settings):
    workspace = workspace_on(**settings)
    for name in measures.names():
        assert value_text(Expression.parse(name).value(workspace, {})), name


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "open('ran', 'w')",
        "rate.real",
        "rate[0]",
        "(lambda: 1)()",
        "[rate for rate in 'ab']",
        "f'{rate}'",
        "(rate := 1)",
        "abs(x=1)",
        "abs(*rate)",
        "min(1)",
        "rate = 1",
        "rate is None",
        "1j",
        "",
        "1\0",
        "1 + " * 200 + "1",
    ],
    ids=lambda text: ascii(text[:25]),
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        Expression.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "9 ** 9 ** 9 ** 9",
        "9" * 400,
        "-" * 590 + "1",
        "(" * 290 + "1" + ")" * 290,
        "'a' * 10 ** 10",
        "at('a', 'b')",
        "lowest(percent(epoch))",
        "when('a')",
        r"'\ud800'",
    ],
    ids=lambda text: text[:25],
)
def test_odd_arithmetic_has_a_value_or_a_message(trained, text):
    try:
        expression = Expression.parse(text)
    except InputError:
        return
    assert value_text(expression.value(trained, {})).encode()


def test_tiny_and_huge_values_get_an_exponent():
    values = [1.3249e-13, -2e-9, 0.00001, 0.0, 4.567e30]
    assert [*map(value_text, values)] == ["1.32e-13", "-2e-09", "0.00001", "0", "4.57e+30"]


def test_values_are_shown_to_three_digits():
    values = [0.012345, 12.345, 2899.4, 3.0, True, math.inf, math.nan]
    assert [*map(value_text, values)] == ["0.0123", "12.3", "2,899", "3", "yes", "never", "unknown"]


def test_numbers_are_read_as_people_type_them():
    typed = ["2,899", "2 899", "0,5", "0,125", " 50% ", "−1", "1e-3"]
    assert [*map(as_number, typed)] == [2899, 2899, 0.5, 0.125, 50, -1, 0.001]
    for text in ("", "many", "nan", "inf"):
        with pytest.raises(InputError, match="one number"):
            as_number(text)
