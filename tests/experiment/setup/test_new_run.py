import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.outcome import caution
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import CONDITIONS, why_unused
from mlpsim.experiment.setup.new_run import changed_run, new_run


@pytest.fixture(scope="module")
def faces():
    return new_run({"source": "drawn-faces", "examples": 80})


def test_chosen_beats_the_preset_which_beats_the_builtin_which_beats_the_defaults():
    assert Experiment().rate == 0.3
    assert new_run({"source": "moons"}).experiment.rate == 0.05
    assert new_run({}, "overtrained").experiment.rate == 0.1
    experiment = new_run({"rate": 0.7}, "overtrained").experiment
    assert (experiment.rate, experiment.hidden, experiment.activation) == (0.7, (12,), ("tanh",))


def test_a_builtin_beats_the_defaults_for_its_kind_of_data():
    experiment = new_run({"source": "bump"}).experiment
    assert (experiment.output_activation, experiment.rate) == ("linear", 0.02)


def test_images_start_with_mitchells_network(faces):
    experiment = faces.experiment
    assert faces.state.network.sizes == [960, 3, 4]
    assert (experiment.target, experiment.rate, experiment.momentum) == ("pose", 0.3, 0.3)
    assert (experiment.epochs, experiment.first_weights) == (100, "zero-first")


def test_defaults_follow_the_target(faces):
    people = changed_run(faces, {"target": "person"})
    assert people.state.network.sizes == [960, 20, 20]
    assert changed_run(people, {"target": "eyes"}).state.network.sizes == [960, 4, 1]


def test_what_the_user_set_does_not_follow_the_target(faces):
    assert changed_run(changed_run(faces, {"hidden": 7}), {"target": "person"}).experiment.hidden == (7,)
    assert changed_run(faces, {"target": "person", "hidden": 3}).experiment.hidden == (3,)


def test_a_change_redoes_no_more_than_it_must():
    run = new_run({"source": "moons"}).advanced(5)
    assert changed_run(run, {"rate": 0.2}).state is run.state
    assert changed_run(run, {"seed": 2}).problem is run.problem
    assert changed_run(run, {"scale": "center"}).problem.dataset is run.problem.dataset
    assert len(changed_run(run, {"examples": 20}).problem.dataset) == 20
    assert (changed_run(run, {"data_seed": 1}).problem.dataset.inputs != run.problem.dataset.inputs).any()


def test_softmax_needs_classes_and_gives_each_an_output():
    assert new_run({"source": "xor", "output_activation": "softmax"}).state.network.sizes[-1] == 2
    with pytest.raises(InputError, match="need classes"):
        new_run({"source": "sine", "output_activation": "softmax"})


def test_a_misspelled_preset_gets_a_suggestion():
    with pytest.raises(InputError, match="overtrained"):
        new_run({}, "overtraned")


def test_every_condition_that_a_setting_names_exists():
    for control in Experiment.controls().values():
        assert {*control.needs, *control.choice_needs.values()} <= CONDITIONS.keys()


def test_useless_settings_are_explained(faces):
    xor = new_run({"source": "xor", "activation": "threshold"})
    assert why_unused("shift", faces) is None
    assert "only to images" in why_unused("shift", xor)
    assert "no slope" in caution(xor)
    assert not caution(faces)
