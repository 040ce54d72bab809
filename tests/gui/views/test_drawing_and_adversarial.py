"""Drawing a digit, and flipping an answer, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from mlpsim.experiment.hidden_space.image_edits import drawing_in


@pytest.fixture
def reader(user):
    """A window on Explain, with a network that has learned the synthetic digits."""
    user.start(source="drawn-digits", examples=600, size=(14, 14), epochs=10)
    user.workspace.train()
    user.session.show({"tab": "inside", "inside": "explain"})
    user.settle()
    return user


def stroke(user, *points):
    canvas = user.spot("picture", "canvas").rect
    user.drag("picture", [canvas.topLeft() + QPointF(x, y) * canvas.height() for x, y in points])


def test_a_digit_is_answered_as_it_is_drawn_erased_and_cleared(reader):
    reader.click("blank-canvas")
    assert not reader.view("outputs").spots
    stroke(reader, (0.1, 0.1), (0.45, 0.1), (0.25, 0.6))
    assert "said 7" in reader.words("outputs")
    reader.click("show-eraser")
    stroke(reader, (0.05, 0.08), (0.5, 0.08))
    (remainder,) = drawing_in(reader.workspace.probe).strokes
    assert remainder[:, 1].min() > 0.14 and "said 7" not in reader.words("outputs")
    reader.click("clear-drawing")
    assert not reader.workspace.probe.inputs.any() and not reader.workspace.display.eraser
    reader.click("blank-canvas")
    assert reader.workspace.probe is None and reader.heading("picture")[0] == "Picture"


def test_a_digit_can_be_drawn_with_the_keys(reader):
    reader.click("blank-canvas")
    for _ in range(6):
        QTest.keyClick(reader.view("picture"), Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    reader.settle()
    assert len(drawing_in(reader.workspace.probe).strokes) == 1
    assert "said 1" in reader.words("outputs")


def test_drawing_on_photos_says_why_it_cannot(user):
    user.session.show({"tab": "inside", "inside": "explain"})
    user.settle()
    user.click("blank-canvas")
    assert "ink on a plain background" in user.notice
    assert not user.find("blank-canvas").isChecked()


def test_the_slider_flips_the_answer_at_the_step_that_the_view_names(reader):
    def answers():
        return [word for word in reader.words("adversarial") if word.startswith("said")]

    reader.click("show-adversarial")
    finding = next(word for word in reader.words("adversarial") if "smallest step" in word)
    notch, slider = (
        round(1000 * float(finding.split()[-1].rstrip("."))),
        reader.find("adversarial-step", QSlider),
    )
    slider.setValue(notch - 1)
    reader.settle()
    assert len(set(answers())) == 1
    QTest.keyClick(slider, Qt.Key.Key_Right)
    reader.settle()
    assert len(set(answers())) == 2
    flipped = reader.workspace.probe.inputs
    reader.click("reset-picture")
    assert slider.value() == 0
    reader.click("flip-answer")
    assert slider.value() == notch and np.array_equal(reader.workspace.probe.inputs, flipped)
    reader.click("train")  # which goes on for more epochs
    reader.wait()
    assert "other weights" in reader.heading("adversarial")[1]
