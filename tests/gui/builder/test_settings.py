"""Every setting has a row, which is on show where the setting applies and changes it.

The rows of the data and of backpropagation are worked here. Other methods' tests work their own.
"""

import openpyxl
import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider, QWidget

from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup import conditions
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.gui.builder.rows import Fold
from mlpsim.learning.methods import METHODS
from mlpsim.learning.settings import BackpropSettings
from tests.data.support import write_faces, write_files

# The setting, what the user does to its row, and the value that results. Some steps make the next apply.
ON_DRAWN_FACES = [
    ("examples", "type", "80", 80),
    ("size", "type", "16x15", (16, 15)),
    ("data_noise", "type", "0,1", 0.1),
    ("data_seed", "type", "4", 4),
    ("split", "type", "50/25/25", (50, 25, 25)),
    ("train_share", "type", "80", 80),
    ("wrong_labels", "type", "10", 10),
    ("group_by", "choose", "person", "person"),
    ("versus", "choose", "left", "left"),
    ("versus", "choose", "up", "up"),
    ("versus", "choose", "", None),
    ("target", "choose", "eyes", "eyes"),
    ("shift", "type", "1", 1),
    ("scale", "choose", "pca", "pca"),
    ("components", "type", "10", 10),
    ("hidden", "type", "5", (5,)),
    ("error", "choose", "cross-entropy", "cross-entropy"),
    ("output_activation", "choose", "tanh", "tanh"),
    ("targets", "type", "-0.7, 0.7", (-0.7, 0.7)),
    ("output_per_class", "click", None, True),
    ("first_weights", "choose", "uniform", "uniform"),
    ("weight_range", "type", "0.2", (0.2,)),
    ("rate", "type", "0.05", 0.05),
    ("momentum", "type", "0.6", 0.6),
    ("decay", "type", "1e-5", 1e-5),
    ("noise", "type", "0.1", 0.1),
    ("batch", "choose", "all", "all"),
    ("batch", "choose", "some", 16),
    ("batch", "type", "8", 8),
    ("batch_gradient", "choose", "sum", "sum"),
    ("shuffle", "click", None, False),
    ("momentum_form", "choose", "averaged", "averaged"),
    ("l2", "type", "0.0001", 0.0001),
    ("l1", "type", "0.0002", 0.0002),
    ("dropout", "type", "0.2", 0.2),
    ("class_weights", "type", "1, 3", (1, 3)),
    ("class_weights", "type", "Balanced", "balanced"),
    ("best_by", "choose", "squared", "squared"),
    ("schedule", "choose", "step", "step"),
    ("schedule_epochs", "type", "2", 2),
    ("step_factor", "type", "0.1", 0.1),
    ("warm_up", "type", "2", 2),
    ("weight_noise", "type", "0.02", 0.02),
    ("epochs", "type", "5", 5),
    ("keep", "choose", "last", "last"),
    ("seed", "type", "9", 9),
    ("patience", "type", "3", 3),
    ("patience", "type", "", None),
    ("target_error", "type", "0.001", 0.001),
    ("target_accuracy", "type", "0.99", 0.99),
]
WITH_RULES = [
    ("rule", "choose", "delta-bar-delta", "delta-bar-delta"),
    ("rate_gain", "type", "0.1", 0.1),
    ("rate_cut", "type", "0.8", 0.8),
    ("slope_averaging", "type", "0.5", 0.5),
    ("rule", "choose", "adam", "adam"),
    ("beta1", "type", "0.8", 0.8),
    ("beta2", "type", "0.99", 0.99),
    ("rule", "choose", "rmsprop", "rmsprop"),
    ("square_averaging", "type", "0.9", 0.9),
    ("rule", "choose", "quickprop", "quickprop"),
    ("slope_decay", "type", "0.0001", 0.0001),
]
ON_A_TABLE = [
    ("ignore", "type", "d", "d"),
    ("categorical", "type", "a", "a"),
    ("categorical", "type", "", None),
    ("numeric", "type", "b", "b"),
    ("missing", "type", "9999", "9999"),
    ("spelling", "choose", "any-case", "any-case"),
    ("use", "type", "id", "id"),
    ("shape", "type", "2x2", (2, 2)),
    ("separator", "choose", "semicolon", "semicolon"),
    ("decimal", "choose", "comma", "comma"),
    ("header", "type", "1", 1),
    ("encoding", "type", "cp1252", "cp1252"),
]
TESTED_APART = {
    "source",
    "task",
    "pixels",
    "pixel_range",
    "fit",
    "color",
    "crops",
    "validation",
    "test",
    "images",
    "activation",
    "sheet",
    "extra_views",
}


def shown(user):
    for fold in user.window.findChildren(Fold):
        fold.set_open(True)
    return {key for key, row in user.window.builder.rows.items() if row.isVisible()}


def test_no_setting_is_left_out_of_these_tests():
    tested = {step[0] for step in ON_DRAWN_FACES + WITH_RULES + ON_A_TABLE} | TESTED_APART
    assert tested == {*DataSettings.controls(), *BackpropSettings.controls()}


def source_for(method):
    try:
        return new_run({"source": "moons", "method": method}).experiment.source
    except InputError:  # it needs binary inputs
        return "xor"


@pytest.mark.slow
def test_every_method_can_show_each_setting_that_it_uses(user, monkeypatch):
    for method, learner in METHODS.items():
        user.start(source=source_for(method), method=method)
        with monkeypatch.context() as patch:
            patch.setattr(conditions, "holds", lambda condition, run: True)
            for each in (*user.window.builder.rows.values(), *user.window.builder.findChildren(Fold)):
                each.show_run(user.run)
            rows = shown(user) - {*DataSettings.controls(), "method"}
        within_hidden = {"activation"} if "hidden" in rows else set()
        assert rows - within_hidden == learner.uses - {"method"} - within_hidden, method


def go_through(user, steps):
    for key, action, given, value in steps:
        assert getattr(user.run.experiment, key) != value, key
        getattr(user, action)(*([key] if given is None else [key, given]))
        assert getattr(user.run.experiment, key) == value, (key, user.complaint(key), user.notice)


@pytest.mark.slow
def test_each_row_changes_its_setting(user):
    go_through(user, ON_DRAWN_FACES)
    user.train()
    assert user.run.state.network.sizes == [10, 5, 2]
    assert user.run.begun


@pytest.mark.slow
def test_the_rows_for_the_rules(user):
    user.start(source="moons")
    varying = {
        "rate",
        "rate_gain",
        "momentum",
        "momentum_form",
        "slope_decay",
        "batch",
        "batch_gradient",
        "shuffle",
    }
    for rule, own in {
        "delta-bar-delta": {"rate", "rate_gain", "momentum", "momentum_form", "batch_gradient"},
        "adam": {"rate", "batch", "shuffle"},
        "rprop": {"slope_decay"},
        "quickprop": {"rate", "slope_decay", "batch_gradient"},
        "momentum": {"rate", "momentum", "momentum_form", "batch", "shuffle"},
    }.items():
        user.choose("rule", rule)
        assert shown(user) & varying == own, rule
    go_through(user, WITH_RULES)


@pytest.mark.slow
def test_the_rows_for_a_table(user, tmp_path):
    lines = [f"{n + 1};{n % 3};{n % 7},5;{n % 5};{n % 4};{('café', 'thé')[n % 2]}" for n in range(40)]
    path = tmp_path / "drinks.csv"
    path.write_text("\n".join(["id;a;b;c;d;drink", *lines]), encoding="cp1252")
    user.start(source=path)
    go_through(user, ON_A_TABLE)
    problem = user.run.problem
    assert (problem.dataset.columns, problem.dataset.image_size) == (["id", "a", "b", "c"], (2, 2))
    assert problem.coding.classes == ("café", "thé")


def test_the_row_for_a_workbooks_sheet(user, tmp_path):
    book = openpyxl.Workbook()
    for sheet, target in ((book.active, "first"), (book.create_sheet("Other"), "second")):
        for line in [["x", "kind"], *([n * 0.37 % 1, f"{target} {n % 2}"] for n in range(20))]:
            sheet.append(line)
    book.save(tmp_path / "book.xlsx")
    user.start(source=tmp_path / "book.xlsx")
    go_through(user, [("sheet", "type", "Other", "Other")])
    assert user.run.problem.coding.classes == ("second 0", "second 1")


@pytest.mark.slow
def test_the_rows_for_files(user, tmp_path):
    train, validation, test = (
        write_files(tmp_path / name, [f"{label}/{name}{n}.pgm" for label in "123" for n in range(count)])
        for name, count in (("train", 5), ("validation", 2), ("test", 1))
    )
    with user.answering(train):
        user.choose("source", "folder")
    go_through(user, [("pixels", "choose", "stored", "stored"), ("fit", "choose", "crop", "crop")])
    for key, folder in (("validation", validation), ("test", test)):
        with user.answering(folder):
            user.choose(key, "folder")
        assert user.find(key, QComboBox).currentText() == key
    assert [len(part) for part in user.run.problem.parts.values()] == [15, 6, 3]
    assert "split" not in shown(user)
    with user.answering(None):
        user.choose("test", "file")
    assert user.find("test", QComboBox).currentText() == "test"
    user.choose("test", Experiment.controls()["test"].unset)
    assert user.run.experiment.test is None
    user.choose("task", "regression")
    assert user.heading("confusion")[0] == "Fit"


def test_the_row_for_a_lists_images(user, tmp_path):
    faces, others = write_faces(tmp_path / "faces"), write_faces(tmp_path / "others")
    listing = tmp_path / "some.list"
    listing.write_text("\n".join(path.name for path in faces.rglob("*.pgm")), encoding="utf-8")
    user.drop(listing)
    with user.answering(others):
        user.choose("images", "folder")
    assert user.run.experiment.images == str(others.resolve())


@pytest.mark.slow
def test_only_what_applies_is_shown(user):
    for_faces = {"size", "shift", "examples", "keep", "patience", "targets", "error", "target_accuracy"}
    assert for_faces <= shown(user)
    assert not {"components", "batch_gradient", "pixels", "images", "output_per_class"} & shown(user)
    user.choose("source", "xor")
    assert for_faces & shown(user) == {"targets", "error"}
    user.choose("source", "sine")
    assert for_faces & shown(user) == {"examples", "keep", "patience"}


def test_rare_settings_fold_under_more(user):
    rare = user.window.builder.rows["l2"]
    fold = next(each for each in user.window.findChildren(Fold) if each.isAncestorOf(rare))
    assert not rare.isVisible()
    fold.toggle.click()
    assert rare.isVisible()
    user.click(fold.toggle)
    assert not rare.isVisible()


def test_a_fold_first_opened_late_shows_the_present_settings(user):
    user.workspace.change({"l2": 0.25})
    user.settle()
    assert user.find("l2", QLineEdit).text() == "0.25"


def test_every_control_has_a_tooltip_and_a_name(user):
    user.unfold()
    for key, row in user.window.builder.rows.items():
        assert row.toolTip(), key
        for control in row.findChildren(QWidget):
            if isinstance(control, QAbstractButton | QComboBox | QLineEdit | QSlider):
                assert control.accessibleName(), (key, control)


def test_a_slider_and_its_field_follow_each_other(user):
    user.slide("rate", 100)
    assert (user.run.experiment.rate, user.find("rate", QLineEdit).text()) == (3, "3")
    user.type("rate", "0.0001")
    assert user.find("rate", QSlider).value() == 0


def test_one_drag_is_one_undo(user):
    slider = user.find("momentum", QSlider)
    slider.setSliderDown(True)
    for notch in (40, 50, 60):
        user.slide("momentum", notch)
    slider.setSliderDown(False)
    user.menu("Undo")
    assert (user.run.experiment.momentum, slider.value()) == (0.3, 30)


@pytest.mark.parametrize(("action", "control"), [("click", "train"), ("press", "F5")])
def test_a_value_typed_without_enter_counts_when_training_starts(user, action, control):
    user.type("epochs", 3, enter=False)
    getattr(user, action)(control)
    user.wait()
    assert user.figure("epoch")[1] == "3 / 3"


def test_units_typed_without_enter_count_when_one_is_added(user):
    line = user.find("hidden").editor.lines[0]
    user.type(line.units, 7, enter=False)
    user.click(line.more)
    assert (user.run.experiment.hidden, line.units.text()) == ((8,), "8")


def test_extra_views_can_be_switched_off(user):
    user.start(source="roads", examples=60)
    assert user.run.problem.dataset.names[1].endswith("view 1")
    user.click("extra_views")
    assert not any("view" in name for name in user.run.problem.dataset.names)
