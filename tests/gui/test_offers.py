"""Offers to crop, to use color and to test on dropped data, in notices and in the diagnosis."""

import pytest

from tests.data.snapshots import write_snapshots
from tests.gui.importing.test_models import answers


@pytest.fixture
def snapshots(tmp_path, portraits):
    return write_snapshots(tmp_path / "people", portraits, each=6)


def buttons(user):
    bar = user.find("notice")
    return bar.cure.text(), bar.other.text()


@pytest.mark.slow
def test_taking_color_leaves_the_offer_to_crop(user, snapshots):
    user.drop(snapshots)
    assert buttons(user) == ("Crop to the faces", "Use color") and "brightness" in user.notice
    user.click(user.find("notice").other)
    assert user.run.experiment.color
    assert buttons(user) == ("Crop to the faces", "Review…")


@pytest.mark.slow
def test_cropping_says_what_it_does_and_leaves_the_offer_of_color(user, snapshots):
    user.drop(snapshots)
    user.find("notice").cure.click()
    assert user.window.session.tasks.current.label == "Finding the faces"
    user.settle()
    assert "Use color" in buttons(user) and "brightness" in user.notice


@pytest.mark.slow
def test_training_before_cropping_brings_the_offer_back_as_the_cure(user, snapshots):
    user.drop(snapshots)
    user.train()
    before = user.run
    assert user.find("diagnosis").cure.text() == "Crop to the faces"
    user.click("cure")
    user.wait()
    assert user.run.experiment.fit == "face"
    assert user.run.score("test").accuracy > before.score("test").accuracy


def test_a_dropped_list_can_test_the_network_that_it_replaced(user, real_data):
    folder = real_data / "cmu-faces"
    user.drop(*(folder / "lists").glob("all_*.list"), folder / "faces_4.tar.gz")
    user.train_for(2)
    trained, dropped = user.run, folder / "lists" / "straighteven_test2.list"
    user.drop(dropped)
    assert "Undo brings back" in user.notice
    user.click(user.find("notice").cure)
    assert user.run.state is trained.state and user.run.experiment.test == str(dropped.resolve())
    assert 0 < len(user.run.problem.parts["test"]) < len(trained.problem.parts["test"])


def test_a_dropped_table_can_be_answered_only_if_it_has_the_same_columns(user, tmp_path):
    rows = [f"{n},{'low' if n < 30 else 'high'}" for n in range(60)]
    for name, lines in {
        "first": ["size,kind", *rows[::2]],
        "more": ["size,kind", *rows[1::2]],
        "other": ["age,group", *rows],
    }.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")
    user.drop(tmp_path / "first.csv")
    user.train_for(5)
    trained = user.run
    user.drop(tmp_path / "more.csv")
    user.click(user.find("notice").other)
    dialog, answered = answers(user)
    assert user.run.state is trained.state and len(answered) == 30
    dialog.close()
    user.drop(tmp_path / "other.csv")
    assert buttons(user)[0] == "Review…"
