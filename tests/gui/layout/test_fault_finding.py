"""Plants each kind of layout fault, to show that the check finds it."""

import pytest
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtWidgets import QComboBox

from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, shortened
from mlpsim.gui.widgets import label
from tests.gui.layout.faults import layout_faults, painting_faults

SCREEN = QSize(1366, 768)
LONG = "a name that is far too long for its room"


def write(x, y, text=LONG, width=300):
    return lambda sketch: sketch.text(QRectF(x, y, width, 14), text, LEFT)


def write_clipped(sketch):
    with sketch.clipped(QRectF(0, 0, 60, 60)):
        write(10, 10)(sketch)


def kinds(faults):
    return {fault.kind for fault in faults}


@pytest.mark.parametrize(
    ("strokes", "expected"),
    [
        ([write(10, 10), write(10, 24)], set()),
        ([write(10, 10, width=60)], {"shortened"}),
        ([write(10, 10, width=2)], {"shortened"}),
        ([lambda sketch: write(10, 10, shortened(LONG, 60))(sketch)], {"shortened"}),
        ([write(550, 10)], {"cut off"}),
        ([write(10, -8)], {"cut off"}),
        ([write_clipped], {"cut off"}),
        ([lambda sketch: sketch.paragraph(QRectF(10, 10, 60, 20), LONG)], {"cut off"}),
        ([write(10, 10), write(60, 14)], {"overlap"}),
        ([write(10, 60), lambda sketch: sketch.slanted_text(QPointF(150, 10), LONG, 300)], {"overlap"}),
    ],
)
def test_faults_of_painted_text_are_found(viewer, strokes, expected):
    viewer.start("xor")
    view = viewer.view("counts")
    view.draw = lambda sketch: [stroke(sketch) for stroke in strokes]
    assert kinds(painting_faults(view, "counts")) == expected


def test_only_a_name_of_the_user_s_that_is_whole_on_hover_may_be_shortened(viewer):
    viewer.start("xor")
    view = viewer.view("counts")

    def draw(sketch):
        write(10, 10, width=60)(sketch)
        view.spots.append(Spot("name", QRectF(10, 10, 60, 14), tooltip))

    view.draw, tooltip = draw, f"{LONG}: 3 examples"
    assert painting_faults(view, "counts", own_names=[LONG]) == []
    assert kinds(painting_faults(view, "counts")) == {"shortened"}
    tooltip = "3 examples"
    assert kinds(painting_faults(view, "counts", own_names=[LONG])) == {"shortened"}


def test_faults_of_a_plot_s_axes_and_legend_are_found(viewer):
    viewer.start("xor")
    viewer.train_for(20)
    plot = viewer.view("error")
    assert painting_faults(plot, "error") == []
    plot.bottom.setTicks([[(10, "first"), (10.1, "second")]])
    assert [str(fault) for fault in painting_faults(plot, "error")] == [
        "error: overlap: 'first' and 'second'"
    ]
    plot.bottom.setTicks(None)
    plot.legend = lambda: [("line", "red", LONG * 5)]
    assert kinds(painting_faults(plot, "error")) == {"shortened"}


def test_faults_of_widgets_are_found(user):
    def found():
        user.settle()
        return {(fault.kind, fault.place) for fault in layout_faults(user.window, SCREEN)}

    assert found() == set()
    user.find("restart").setFixedWidth(40)
    chooser = user.find("source", QComboBox)
    chooser.setItemText(chooser.currentIndex(), LONG)
    user.card("error").title.setFixedWidth(12)
    user.card("network").caption.say(LONG * 20)
    for name, size, corner in [("low", (60, 16), 300), ("outside", (300, 60), 1300), ("cover", (300, 60), 0)]:
        planted = label(LONG, wrap=True)
        planted.setObjectName(name)
        planted.setParent(user.window.centralWidget())
        planted.setGeometry(corner, 0 if name == "cover" else 300, *size)
        planted.show()
    user.window.resize(1400, 768)
    assert found() >= {
        ("too narrow", "restart"),
        ("too narrow", "source"),
        ("too narrow", "error-view"),
        ("shortened", "network-view"),
        ("too low", "low"),
        ("off screen", "outside"),
        ("overlap", "cover"),
        ("window", "window"),
    }
