from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from mlpsim.experiment import pace
from mlpsim.experiment.cascade.phases import stepped, unit_is_settled
from mlpsim.gui.views.cascade.signed_bars import largest_in_groups
from mlpsim.learning.cascade.growth import Growth
from mlpsim.network.network import Network


def grow(user, **settings):
    user.start(method="cascade", **settings)
    user.menu("Grow tab")


def step(user, by, times=1):
    for _ in range(times):
        user.click(f"step-{by}")
        user.wait()
    return user.find("grown-units").text(), user.find("phase").text()


def train_until(viewer, done):
    viewer.workspace.commit(viewer.run, stepped(viewer.run, done))


def about_weight(user, row, column):
    places = user.view("cascade").places
    return user.hover("cascade", QPointF(places.xs[column], places.ys[row]))


def add(user, entry):
    user.click("add-examples")
    menu = user.window.tabs.bar.menu
    menu.hide()
    next(each for each in menu.actions() if each.text() == entry and each.isVisible()).trigger()
    user.settle()


def test_the_tab_offers_the_spirals_and_they_are_solved(user):
    user.menu("Grow tab")
    user.click(user.window.tabs.absent.buttons[0])
    user.train()
    units = len(user.run.state.network.layers) - 1
    assert user.status.startswith(f"Solved with {units} hidden units")
    assert user.find("phase").text() == "Solved"
    assert not user.find("step-unit").isEnabled()
    assert {"bias", "x1", "h1", f"h{units}", "output"} <= {*user.words("cascade")}
    assert "h1" in user.words("error")


def test_stepping_by_epoch_phase_and_unit(user):
    grow(user, source="two-spirals")
    assert (step(user, "epoch"), user.run.state.epoch) == (("0", "Outputs"), 1)
    assert step(user, "phase") == ("0", "Outputs stalled")
    assert step(user, "epoch") == ("0", "Candidates")
    assert step(user, "phase") == ("0", "Winner chosen")
    assert step(user, "unit") == ("1", "Outputs stalled")
    assert step(user, "unit") == ("2", "Outputs stalled")


def test_a_race_is_shown_with_what_is_frozen_and_what_learns(user):
    grow(user, source="two-spirals", unit_type="mixed")
    step(user, "unit")
    step(user, "epoch", 3)
    assert user.heading("pool") == ("Candidate pool", "score S of the candidates for h2")
    assert user.hover("pool", Growth.of(user.run.state).leader).endswith("the best so far")
    assert {"sigmoid", "Gaussian"} == {user.hover("pool", i).split("(")[1].split(")")[0] for i in range(8)}
    assert user.hover("pool", "race").startswith("candidate epoch 3")
    assert user.hover("cascade", "candidate").startswith("The best candidate")
    frozen, racing = about_weight(user, 1, 0), about_weight(user, 3, 1)
    assert frozen.startswith("x1 → h1: weight") and frozen.endswith("frozen")
    assert racing.startswith("h1 → candidate") and racing.endswith("learning")


def test_a_very_large_cascade_shows_each_weight_as_a_shade(viewer):
    viewer.start(method="cascade", source="two-spirals", tolerance=0, max_units=51, phase_epochs=2)
    viewer.train()
    assert viewer.heading("cascade")[1].startswith("a cell for each weight")
    view, weights = viewer.view("cascade"), viewer.run.state.network.weights[40][0]
    picture = view.grab().toImage()
    for source in (weights[:-1].argmin(), weights[:-1].argmax()):
        shade = picture.pixelColor(int(view.places.xs[40]), int(view.places.ys[source + 1]))
        assert (shade.blue() > shade.red()) == (weights[source] > 0)
    assert about_weight(viewer, 3, 40).startswith("h1 → h41: weight")


def test_thinned_bars_keep_the_largest_of_their_neighbors():
    values = np.array([1.0, -3, 2, 0, 0, 5, -4])
    assert largest_in_groups(values, 3).tolist() == [1, 5, 6]
    assert largest_in_groups(values, 100).tolist() == [*range(7)]


def test_clicking_a_unit_looks_back_and_loses_nothing(user):
    grow(user, source="two-spirals")
    user.train()
    present, regions = user.run, user.picture("remaining")
    user.click_spot("cascade", "h3")
    assert user.find("grown-units").text() == "3"
    assert user.picture("remaining") != regions
    user.click_spot("cascade", "h7")
    assert user.heading("pool")[1].endswith("that competed for h7")
    user.click("to-end")
    assert user.run is present
    user.menu("Train tab")
    user.click_spot("network", "h2")
    assert user.status.startswith("Looking back")
    user.click_spot("network", "end")
    assert user.run is present


def test_looking_back_pauses_training(user):
    grow(user, source="two-spirals")
    step(user, "unit", 2)
    user.slide("speed", pace.SLOWEST)
    user.click("train")
    user.click_spot("cascade", "h1")
    assert not user.session.trainer.running
    assert user.workspace.project.future


@pytest.mark.parametrize("how", ["generating", "a file", "painting"])
def test_a_solved_network_grows_on_with_new_examples(user, how, tmp_path):
    grow(user, source="two-spirals", max_units=50)
    user.train()
    old = user.run.state.network.layers[:-1]
    if how == "generating":
        add(user, "Generate more")
        assert user.status == "Added 192 training examples. Press Train to continue."
    elif how == "a file":
        (tmp_path / "more.csv").write_text("x1,x2,arm\n0.3,6.4,B\n-0.3,-6.4,A\n", encoding="utf-8")
        with user.answering(tmp_path / "more.csv"):
            add(user, "From a file…")
    else:
        user.choose("show-brush", "1")
        for x in (-0.3, 0.3):
            user.click_spot("remaining", user.view("remaining").to_canvas(x, 6.4))
    assert len(user.run.problem.train) > 194
    user.train()
    assert user.run.stop_reason == "solved"
    assert user.run.state.network.layers[: len(old)] == old


def test_a_file_that_does_not_fit_is_explained(user, tmp_path):
    grow(user, source="xor")
    (tmp_path / "more.csv").write_text("x1,x2,xor\n0.5,0.5,maybe\n0.2,0.5,1\n", encoding="utf-8")
    with user.answering(tmp_path / "more.csv"):
        add(user, "From a file…")
    assert "no output for: maybe" in user.notice


@pytest.mark.parametrize(
    ("settings", "row"),
    [
        pytest.param(
            {"source": "drawn-faces", "target": "person", "tolerance": 0},
            "960 pixels",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            {"source": "drawn-faces", "scale": "pca", "components": 60, "tolerance": 0},
            "60 inputs",
            marks=pytest.mark.slow,
        ),
        ({"source": "encoder-64", "tolerance": 0, "candidates": 40, "phase_epochs": 5}, "64 inputs"),
        ({"source": "parity-8", "candidates": 1}, "x8"),
        ({"source": "sine"}, "x"),
    ],
)
def test_every_kind_of_data_is_drawn_and_answers_to_hover(viewer, settings, row):
    viewer.start(method="cascade", **settings)
    train_until(viewer, unit_is_settled)
    for _ in range(2):
        assert row in viewer.words("cascade")
        assert "→ h1: weight" in about_weight(viewer, 1, 0)
        for view in ("cascade", "pool", "remaining"):
            assert all(viewer.hover(view, spot.name) for spot in viewer.view(view).spots[:3])
        train_until(viewer, lambda _: True)


def test_a_bar_of_remaining_error_selects_its_example(viewer):
    viewer.start(method="cascade", source="parity-6")
    place = viewer.spot("remaining", ("lane", 0)).rect.center() + QPointF(3, 0)
    about = viewer.hover("remaining", place)
    viewer.click_spot("remaining", place)
    assert f"example {viewer.workspace.example + 1} " in about


def test_a_taller_view_shows_the_remaining_error_of_more_outputs(viewer):
    viewer.start(method="cascade", source="encoder-8")
    card = viewer.card("remaining", size=(400, 160))
    assert len(viewer.view("remaining").spots) < 8
    card.resize(400, 400)
    card.layout().activate()
    assert len(viewer.view("remaining").spots) == 8


def test_removed_weights_leave_holes(viewer):
    viewer.start(method="cascade", source="two-spirals")
    train_until(viewer, unit_is_settled)
    unit, outputs = viewer.run.state.network.layers
    exists = np.array([[True, False, True]])
    network = Network(2, (replace(unit, weights=unit.weights * exists, exists=exists), outputs))
    viewer.workspace.intervene(lambda run: run.with_network("pruned", network))
    assert about_weight(viewer, 2, 0) == "x2 → h1: no weight"


def test_a_number_is_shown_in_its_own_units(user, tmp_path):
    rows = [f"{i % 7},{i % 5},{i % 3},{500.5 + 10 * (i % 7) + i % 5}" for i in range(60)]
    (tmp_path / "sums.csv").write_text("\n".join(["a,b,c,answer", *rows]), encoding="utf-8")
    grow(user, source=tmp_path / "sums.csv")
    user.train()
    assert "within 0.05 standard deviations (1" in user.status
    inputs, output = user.session.frame.inputs, user.view("cascade").spots[-1].name
    assert f"{user.session.frame.evaluation.model.predict(inputs)[0]:.0f}" in user.words("cascade")
    assert "standard deviations" in user.words("remaining")[-1]
    before = user.picture("cascade")
    user.workspace.select_unit(output)
    user.settle()
    assert user.picture("cascade") != before
    user.workspace.alter_example(inputs + 1)
    user.settle()
    assert "altered" in user.heading("cascade")[1] and "altered" in user.hover("cascade", output)
    user.menu("Train tab")
    assert user.words("examples")[:2] == ["said", "true"]
