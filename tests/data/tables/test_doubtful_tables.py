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
