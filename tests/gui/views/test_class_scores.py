"""The scores by class, and the threshold that the other views follow."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlpsim.gui.numbers import percent


@pytest.fixture
def trained(user):
    user.start(source="rare-disease", examples=600, epochs=15, rate=0.02)
    user.train()
    user.click("show-by_class")
    return user


def press(user, view, key):
    QTest.keyClick(user.view(view), key)
    user.settle()


def found_and_false(user):
    return user.workspace.evaluation.confusion[::-1, 1].tolist()


def test_the_matrix_and_the_table_follow_the_dragged_threshold(trained):
    usual, view = found_and_false(trained), trained.view("threshold")
    trained.drag("threshold", [view.to_canvas(0.5, 0), view.to_canvas(0.3, 0), view.to_canvas(0.1, 0)])
    assert trained.workspace.display.decision_threshold == 0.1
    evaluation = trained.workspace.evaluation
    said_sick, sick = evaluation.outputs[:, 0] > 0.1, evaluation.part.truth == 1
    assert found_and_false(trained) == [(said_sick & sick).sum(), (said_sick & ~sick).sum()] != usual
    assert f"{(said_sick & ~sick).sum()} of the" in trained.hover("confusion", (0, 1))
    assert "at threshold 0.1" in trained.heading("confusion")[1]
    assert percent(sick[said_sick].mean()) in trained.words("class-scores")
    trained.click("show-by_class")
    assert found_and_false(trained) == usual


def test_the_curves_and_the_keys_set_the_threshold(trained):
    trained.click_spot("roc", trained.view("roc").to_canvas(1, 1))
    assert trained.workspace.evaluation.confusion[:, 0].sum() <= 1
    press(trained, "roc", Qt.Key.Key_Escape)
    usual = sum(found_and_false(trained))
    press(trained, "precision-recall", Qt.Key.Key_Right)
    assert sum(found_and_false(trained)) == usual + 1
    press(trained, "threshold", Qt.Key.Key_Escape)
    for _ in range(2):
        press(trained, "threshold", Qt.Key.Key_Left)
    assert trained.workspace.display.decision_threshold == 0.48


def test_the_other_class_can_be_the_positive_one(trained):
    area, answers = trained.heading("roc"), trained.workspace.evaluation.answers
    trained.click_spot("threshold", trained.view("threshold").to_canvas(0.1, 0))
    trained.choose("show-positive_class", "healthy")
    assert "true: healthy" in trained.words("threshold")[0]
    assert trained.heading("roc") == area
    assert np.array_equal(trained.workspace.evaluation.answers, answers)


def test_the_test_set_stays_sealed_and_cannot_tune_the_threshold(trained):
    trained.window.session.show({"split": "test"})
    assert trained.workspace.evaluation.split == "validation"
    assert trained.workspace.project.test_looks == 0
    trained.click("reveal")
    trained.window.session.show({"split": "test"})
    trained.settle()
    assert trained.heading("class-scores")[1] == "test examples"
    trained.click_spot("threshold", trained.view("threshold").to_canvas(0.1, 0))
    assert trained.workspace.display.decision_threshold is None


def test_more_classes_have_a_table_and_no_curves(viewer):
    viewer.start(source="blobs", epochs=3)
    viewer.train()
    assert {"A", "B", "C", "mean", "precision"} <= set(viewer.words("class-scores"))
    assert "two classes" in viewer.view("roc").empty_text()
