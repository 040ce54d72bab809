"""What the Compare tab's views draw, and how often."""

import itertools
from unittest.mock import patch

import pytest
from PySide6.QtCore import QRectF

from mlpsim.experiment.studies import current_study, run_list
from mlpsim.gui import theme
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch

HEATMAP = {"vary": "weight_range", "vary_values": "0.01, 1", "also_vary": "rate", "score_on": "folds"}
FORMS = [
    {"vary": "rate", "vary_values": "0.00001, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 1, 3, 5", "seeds": 2},
    {**HEATMAP, "also_values": "0.00001, 0.0001, 0.001, 3", "folds": 12, "seeds": 1, "curves_by": "update"},
]


def overprinted(view, size):
    calls, inks, write = [], [], Sketch.text

    def record(sketch, *args, **kwargs):
        calls.append((sketch.painter.worldTransform(), args, kwargs))
        write(sketch, *args, **kwargs)

    view.resize(*size)
    with patch.object(Sketch, "text", record):
        view.grab()
    for transform, args, kwargs in calls:
        given = dict(zip(("rect", "text", "align", "color", "size", "bold"), args, strict=False))
        given = {"align": CENTER, "size": 11, "bold": False, **given, **kwargs}
        metrics = theme.font_and_metrics(given["size"], given["bold"])[1]
        ink = metrics.boundingRect(given["rect"], given["align"], given["text"]).adjusted(0, 2, 0, -2)
        across = QRectF(given["rect"].left(), ink.top(), given["rect"].width(), ink.height())
        inks.append((given["text"], transform.mapRect(ink & across)))
    return [(a, b) for (a, one), (b, other) in itertools.combinations(inks, 2) if one.intersects(other)]


@pytest.mark.parametrize("form", FORMS)
def test_no_label_is_printed_over_another(viewer, form):
    viewer.start(source="sine", epochs=8, keep="last")
    viewer.show(tab="compare", **form)
    current_study.run_study(viewer.workspace)
    viewer.show(picked_rows=[0, 1])
    names = ("sweep", "runs-curves", "study-rows", "difference", "folds")
    for name, size in itertools.product(names, [(200, 110), (290, 170), (490, 240)]):
        assert not overprinted(viewer.view(name), size), (name, size)


def test_a_study_can_be_clicked_after_a_new_run(viewer):
    viewer.start(source="moons", epochs=2)
    viewer.show(tab="compare", vary_values="1, 2", seeds=1)
    current_study.run_study(viewer.workspace)
    viewer.train()
    viewer.view("study-rows")
    viewer.workspace.restart()
    viewer.click_spot("study-rows", 1)
    assert viewer.workspace.display.picked_rows == (1,)


def test_a_narrow_list_shows_what_tells_each_run_from_the_others(viewer):
    viewer.start(source="moons", epochs=1)
    viewer.workspace.train()
    for decay in (0.001, 0.002):
        viewer.workspace.change({"hidden": 7, "activation": "tanh", "weight_range": 0.2, "seed": 5})
        viewer.workspace.restart()
        viewer.workspace.change({"decay": decay})
        viewer.workspace.train()
    viewer.show(tab="compare")
    viewer.view("runs").resize(400, 150)
    words = viewer.words("runs")
    differences = [text for text in words if text.startswith("decay")]
    assert [text.split()[1].rstrip(",") for text in differences[:2]] == ["0.002", "0.001"]
    assert all(text.endswith(" more") for text in differences)
    assert "seconds" not in words


def test_training_redraws_no_view_of_a_study_and_describes_no_run_again(user):
    user.start(source="moons", epochs=5)
    user.workspace.show({"tab": "compare", "score_on": "folds", "folds": 2, "seeds": 1, "vary_values": "2"})
    current_study.run_study(user.workspace)
    for compared, watched in (("study", (Canvas, "present")), ("runs", (run_list, "_differing"))):
        user.workspace.show({"compared": compared})
        user.settle()
        with patch.object(*watched) as again:
            user.workspace.train(len(user.run.problem.train))
            user.settle()
        assert not again.called
