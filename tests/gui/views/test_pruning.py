import threading
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QSlider

from mlpsim.experiment import pruning
from mlpsim.experiment.project import Project
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.view_options.pruning import VIEWS
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.files.figures import view_svg
from mlpsim.gui.views.drawing import scale
from mlpsim.learning.pruning import curvature, flat

RINGS = {"source": "circles", "hidden": 10, "epochs": 60}


def open_tab(user, **settings):
    if settings:
        user.start(**settings)
    user.train()
    user.workspace.show({"tab": "prune"})
    user.settle()


def lines(user, view):
    return [line.name for line in user.view(view).lines if line.name]


def is_hole(user, view, point):
    return user.picture(view).pixelColor(point.toPoint()).name() == scale.removed_color()


def test_an_untrained_network_is_asked_to_train(user):
    user.workspace.show({"tab": "prune"})
    user.settle()
    assert "Press Train" in user.window.tabs.absent.why.text()
    user.click(user.window.tabs.absent.buttons[1])
    user.train()
    assert VIEWS.keys() <= user.window.tabs.cards.keys()
    assert lines(user, "orders") == ["saliency", "Brain Surgeon", "magnitude", "random"]
    assert lines(user, "damage") == ["predicted", "measured"]


def test_a_drag_removes_restores_and_undoes_as_one(user):
    open_tab(user, **RINGS)
    before, slider = user.run, user.find("remove", QSlider)
    slider.setSliderDown(True)
    for count in (10, 24, 6):
        user.slide("remove", count)
        assert user.heading("holes")[1].startswith(f"{30 - count} of 30 left")
    slider.setSliderDown(False)
    kept = flat.existing(user.run.final_network)
    assert (flat.values(user.run.final_network) == flat.values(before.final_network) * kept).all()
    assert user.find("share-removed").text() == "20% removed"
    user.choose("remove-by", "random")
    assert pruning.removed(user.run) == 6
    assert (flat.existing(user.run.final_network) != kept).any()
    user.click("prune-undo")
    user.click("prune-undo")
    assert (user.run, slider.value()) == (before, 0)


def test_retraining_keeps_the_holes_and_the_test_set_sealed(user):
    open_tab(user, **RINGS)
    user.slide("remove", 18)
    cut = user.run
    user.click("retrain")
    assert (user.run.state.epoch, user.status) == (72, "Retrained for 12 epochs.")
    assert user.run.score("train").error < cut.score("train").error
    user.slide("remove", 3)
    assert (user.find("remove", QSlider).value(), pruning.removed(user.run)) == (18, 18)
    assert "Only Undo restores" in user.status
    assert "retrained" in user.hover("orders", user.view("orders").to_canvas(60, -1.5))
    assert user.workspace.project.test_looks == 0


def test_the_loop_reaches_its_goal_and_undoes_as_one(user):
    open_tab(user, **RINGS)
    before = user.run
    user.choose("show-prune_goal", "60")
    user.click("prune-loop")
    assert (pruning.removed(user.run), user.status) == (18, "Stopped with 60% removed.")
    assert len(user.view("orders").lines[-1].shares) == 4
    user.choose("show-prune_goal", "50")
    user.click("prune-loop")
    assert "gone already" in user.notice
    user.click("prune-undo")
    assert user.run is before
    user.choose("show-prune_goal", "harm")
    user.click("prune-loop")
    assert "Removing more made the network worse" in user.status


@pytest.mark.slow
def test_faces_have_maps_and_holes_on_both_tabs(user):
    user.type("epochs", 10)
    open_tab(user)
    user.choose("remove-by", "obs")
    assert "at most 1,000 weights" in user.notice
    assert lines(user, "orders") == ["saliency", "magnitude", "random"]
    assert "saliency" in user.hover("saliency", (0, Unit(0, 1)))
    assert "rank" in user.hover("ranking", "pixels")
    user.slide("remove", 2892)
    corner = QPointF(6, 6)
    assert is_hole(user, "holes", user.spot("holes", (0, Unit(0, 1))).rect.topLeft() + corner)
    assert "removed; it was" in user.hover("holes", (0, Unit(0, 2)))
    user.workspace.show({"tab": "train"})
    user.settle()
    assert is_hole(user, "network", user.spot("network", Unit(0, 1)).rect.topLeft() + corner)
    assert user.hover("network", Unit(0, 1)).endswith("removed")
    user.click_spot("network", Unit(0, 1))
    assert user.words("network").count("removed") == 4
    assert b">removed<" in view_svg(user.workspace.copy(), "heatmaps")


def test_named_inputs_and_units_are_ranked(user):
    open_tab(user, source="parity-4", epochs=50)
    assert {spot.name for spot in user.view("ranking").spots} == {"x1", "x2", "x3", "x4"}
    user.choose("show-ranked", "units")
    first = user.view("ranking").spots[0].name
    assert "rank 1 of 16" in user.hover("ranking", first)
    user.click_spot("ranking", first)
    assert user.workspace.unit == Unit(0, int(first[1:]) - 1)
    user.choose("show-prune_measure", "accuracy")
    assert user.heading("orders") == ("Accuracy as weights are removed", "on the training set")
    user.slide("remove", 80)
    assert user.heading("ranking")[1] == "16 removed"
    user.workspace.show({"tab": "train"})
    user.settle()
    assert "removed" in user.words("weights")


def test_ranking_is_done_once_in_the_background_and_can_be_cancelled(user):
    user.start(**RINGS)
    user.train()
    go, threads, usual = threading.Event(), [], curvature.saliencies

    def held(*arguments):
        threads.append(threading.current_thread())
        go.wait(60)
        return usual(*arguments)

    with patch.object(curvature, "saliencies", held):
        user.workspace.show({"tab": "prune"})
        user.wait_until(lambda: threads and user.status == "Ranking the weights…")
        user.click(user.window.status.cancel)
        go.set()
        assert not lines(user, "orders")
        user.click("rank")
        user.slide("remove", 10)
        user.slide("remove", 20)
    assert len(lines(user, "orders")) == 4
    assert len(threads) == 2
    assert threading.main_thread() not in threads


@pytest.mark.slow
def test_a_cascade_is_pruned_and_retrained(user):
    open_tab(user, source="two-spirals", method="cascade", max_units=4)
    user.slide("remove", 6)
    cut = user.run
    user.click("retrain")
    assert (pruning.removed(user.run), user.notice) == (6, "")
    assert user.run.score("train").error < cut.score("train").error
    assert {"h4", "x1"} <= {*user.words("holes")}
    user.choose("remove-by", "obd")
    caveat = user.find("prune-caveat")
    user.choose("remove-by", "magnitude")
    assert "saturate" in caveat.text() and not caveat.isVisible()
    user.slide("remove", 12)
    user.menu("Grow tab")
    epochs, errors = user.view("error").curves["training"].getData()
    assert epochs[-1] == epochs[-2] and errors[-1] == user.run.state.latest.scores.train_error > errors[-2]


def test_by_default_the_less_harmful_order_is_taken_and_named(user):
    open_tab(user, source="two-spirals", method="cascade", max_units=6)
    before, count = user.run, pruning.original(user.run) // 5
    user.slide("remove", count)
    by_saliency = pruning.removed_to(before, "obd", count)
    assert user.run.score("train").error < by_saliency.score("train").error
    assert user.find("show-prune_order").currentText() == "auto: magnitude"
    assert user.heading("damage")[1].endswith("magnitude order")


def test_the_tab_says_which_weights_it_scores_and_undo_says_what_is_left(user):
    open_tab(user, **RINGS)
    kept, scores = user.run.state.best, user.find("pruned-scores")
    accuracy = f"Validation accuracy {kept.scores.validation_accuracy:.1%}"
    assert scores.shown.startswith(f"{accuracy} with the best weights (epoch {kept.epoch})")
    user.slide("remove", 18)
    assert scores.shown == f"{accuracy} before pruning, and {user.figure('accuracy-figure')[1]} now."
    user.click("retrain")
    user.click("prune-undo")
    assert user.status == "18 of 30 weights removed, and not yet retrained."


@pytest.mark.parametrize("combine", ["average", "vote"])
@pytest.mark.slow
def test_a_committees_members_are_pruned_and_its_votes_are_not(user, combine):
    open_tab(user, source="circles", method="committee", members=2, hidden=3, epochs=20, combine=combine)
    assert user.heading("holes")[1].startswith("18 of 18 left")
    assert "epoch" not in user.find("pruned-scores").text()
    study = pruning.analysis_before_cut(user.run)
    assert study.saliencies()[flat.removable(study.network)].all()
    user.slide("remove", 18)
    assert user.run.final_network.weights[-1][0, :-1].all()


@pytest.mark.parametrize(
    "settings",
    [
        {"source": "drawn-faces", "examples": 40, "size": "8x6", "scale": "pca"},
        {"source": "sine", "hidden": "3,2,2"},
        {"source": "xor", "hidden": 0},
        {"source": "needles", "method": "c2fs", "epochs": 100},
    ],
)
def test_the_views_draw_without_a_window(qapp, settings):
    run = new_run({"epochs": 3, **settings}).finished()
    for share in (0.5, 1):
        workspace = Workspace(Project(pruning.pruned(run, "obd", share, retrain=False)))
        for name in VIEWS:
            assert b"when training stops" not in view_svg(workspace, name)


def test_the_saliencies_of_the_output_weights_differ_in_color(user):
    user.train_for(10)
    user.workspace.show({"tab": "prune"})
    user.wait_until(lambda: "saliency" in user.window.tabs.cards and user.view("saliency").is_ready)
    view = user.view("saliency")
    shades = view.shades(1, view.blocks[1].places)
    assert np.ptp(shades) > 0.5
    assert (shades == 1).mean() < 0.5
