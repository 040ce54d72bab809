import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("hidden", "10,5", (10, 5)),
        ("hidden", "10x5", (10, 5)),
        ("hidden", 3, (3,)),
        ("hidden", "0", ()),
        ("size", "64 X 60", (64, 60)),
        ("size", "64×60", (64, 60)),
        ("split", "70:15:15", (70, 15, 15)),
        ("split", "70%/15%/15%", (70, 15, 15)),
        ("rate", "0,3", 0.3),
        ("rate", " 1e-3 ", 0.001),
        ("targets", "−0.8, 0.8", (-0.8, 0.8)),
        ("activation", "Tanh, ReLU", ("tanh", "relu")),
        ("scale", " PCA ", "pca"),
        ("scale", "none", "none"),
        ("shuffle", "no", False),
        ("batch", "ALL", "all"),
        ("batch", "32", 32),
        ("patience", "Off", None),
        ("patience", "", None),
        ("target", "auto", None),
    ],
)
def test_values_as_people_type_them(key, typed, value):
    changed = Experiment().updated({key: typed})
    assert getattr(changed, key) == value
    assert Experiment().updated({key: changed.text(key)}) == changed


def test_every_default_reads_back_from_its_text():
    assert (
        Experiment().updated({key: Experiment().text(key) for key in Experiment.controls()}) == Experiment()
    )


@pytest.mark.parametrize(
    ("key", "typed", "reason"),
    [
        ("rate", "fast", "must be a number"),
        ("rate", "nan", "finite"),
        ("rate", "-1", "greater than"),
        ("epochs", "2.5", "whole number"),
        ("epochs", "1,000", "whole number"),
        ("hidden", "", "needs a value"),
        ("hidden", "3,0", "at least one unit"),
        ("size", "32", "more numbers, as in 32 × 30"),
        ("size", "32x30x3", "fewer parts"),
        ("split", "0/50/50", "some for training"),
        ("shuffle", "maybe", "yes or no"),
        ("batch", "some", "whole number, or it must be 'all'"),
        ("scale", "big", "'standardize'"),
    ],
)
def test_a_bad_value_names_the_setting_and_the_reason(key, typed, reason):
    with pytest.raises(InputError, match=rf"\({key}\) cannot be '{typed}': .*{reason}"):
        Experiment().updated({key: typed})


def test_an_unknown_setting_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'epochs'"):
        Experiment().updated({"epoch": 3})


def test_settings_are_frozen_and_compare_by_value():
    before = Experiment()
    after = before.updated({"rate": "0.5", "hidden": before.hidden})
    assert after.differences(before) == {"rate": 0.5}
    with pytest.raises(ValueError, match="frozen"):
        before.rate = 1


@pytest.mark.parametrize("key", Experiment.controls())
def test_every_setting_is_described_and_offers_only_valid_values(key):
    control = Experiment.controls()[key]
    assert control.label
    assert control.help.endswith(".")
    for choice in control.choices:
        assert Experiment().updated({key: choice}).text(key) == choice
    for end in control.slider or ():
        assert getattr(Experiment().updated({key: end}), key) == end
