"""Breaking the mistakes down by a label or column."""

import numpy as np


def test_the_breakdown_takes_the_place_of_confusion_and_filters_by_keyboard(user):
    user.train_for(2)
    user.click("show-break_down")
    assert "confusion" not in user.window.tabs.cards
    user.choose("show-break_down_by", "eyes")
    view = user.view("mistakes")
    view.setFocus()
    user.press("Down")
    user.press("Return")
    worst, eyes = view.spots[0].name, user.run.problem.dataset.labels["eyes"]
    assert set(eyes[user.view("examples").rows]) == {worst}
    assert user.words("examples")[0].startswith(f"eyes: {worst} (")
    user.press("Esc")
    assert len(user.view("examples").rows) == len(user.run.problem.validation)
    user.click("show-break_down")
    assert "confusion" in user.window.tabs.cards


def test_a_regression_is_broken_down_by_ranges(viewer):
    viewer.start(source="sine")
    viewer.show(break_down=True, break_down_by="x")
    assert viewer.words("mistakes")[:3] == ["RMSE", "examples", "x"]
    worst = viewer.view("mistakes").spots[0].name
    viewer.click_spot("mistakes", worst)
    low, high = (float(end.replace("−", "-")) for end in worst.split(" to "))
    shown = viewer.run.problem.dataset.inputs[viewer.view("examples").rows, 0]
    assert 0 < len(shown) < len(viewer.run.problem.validation)
    assert np.all((low - 0.01 <= shown) & (shown <= high + 0.01))


def test_a_filter_ends_when_the_examples_change(viewer):
    viewer.start(source="drawn-faces")
    viewer.click_spot("confusion", (0, 0))
    viewer.workspace.change({"target": "person"})
    assert len(viewer.view("examples").rows) == len(viewer.run.problem.validation)
    assert not viewer.view("examples").show_all.isVisible()
