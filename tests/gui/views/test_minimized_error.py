"""The curve and the figures show the error that training minimizes, and the rate that it uses."""

from dataclasses import replace

import numpy as np
import pytest

from mlpsim.experiment.history import History
from mlpsim.experiment.rate_curve import rates_after
from mlpsim.gui.numbers import error_text
from mlpsim.storage.experiment_summary import summarize

SOFTMAX = {"source": "blobs", "output_activation": "softmax", "epochs": 6}


def cross_entropy(run, network):
    part = run.problem.validation
    return -np.log(network.outputs(part.inputs)[np.arange(len(part)), part.truth]).mean()


def plotted(viewer, name):
    return viewer.view("error").curves[name].getData()[1]


def test_the_header_and_the_curve_show_cross_entropy_and_on_request_the_squared_error(user):
    user.start(**SOFTMAX)
    user.train()
    wanted, title = cross_entropy(user.run, user.run.state.network), user.find("validation-error").title
    assert title.text() == "Validation cross-entropy"
    assert user.find("validation-error").value.text() == error_text(wanted)
    assert plotted(user, "validation")[-1] == pytest.approx(wanted, rel=1e-4)
    assert user.heading("error")[1].startswith("cross-entropy")
    user.click("show-squared_error")
    assert title.text() == "Validation squared error"
    assert plotted(user, "validation")[-1] == user.run.state.latest.scores.validation_error
    report = summarize(user.workspace.project, None)
    assert report.losses.keys() == {"Training", "Validation"}
    assert report.losses["Validation"] == f"{cross_entropy(user.run, user.run.final_network):.4g}"


def test_the_figure_follows_edited_weights(viewer):
    viewer.start(**SOFTMAX)
    viewer.train()
    network = viewer.run.state.network
    halved = network.with_weights([weights / 2 for weights in network.weights])
    viewer.workspace.intervene(lambda run: run.with_network("halved", halved))
    frame = viewer.card("error").frame
    shown = frame.shown_error.of(frame.evaluation.checkpoint, frame.run)[1]
    assert shown == pytest.approx(cross_entropy(viewer.run, halved))


def test_a_run_without_a_recorded_loss_shows_the_squared_error(viewer):
    viewer.start(**SOFTMAX)
    viewer.train()
    viewer.open(replace(viewer.run, history=History(viewer.run.history.epochs, viewer.run.history.scores)))
    assert viewer.heading("error")[1].startswith("squared error")


def test_runs_that_minimize_different_errors_share_only_the_squared_one(viewer):
    viewer.start(**SOFTMAX)
    viewer.train()
    plain = viewer.run.restarted()
    viewer.workspace.change({"class_weights": "1,2,3"})
    assert not viewer.view("error").curves["previous"].isVisible()
    viewer.show(squared_error=True)
    assert viewer.view("error").curves["previous"].isVisible()
    viewer.show(squared_error=False)
    viewer.workspace.start_pair(plain, viewer.run)
    assert viewer.heading("pair-error")[1].startswith("squared error")
    viewer.workspace.start_pair(plain, plain.restarted())
    assert viewer.heading("pair-error")[1].startswith("cross-entropy")
    assert "Validation cross-entropy" in viewer.words("pair-table")


def test_the_schedule_is_drawn_with_the_settings_of_each_epoch(viewer):
    viewer.start(source="moons", rate=0.1, schedule="step", schedule_epochs=2, epochs=6)
    viewer.train(3 * len(viewer.run.problem.train))
    viewer.workspace.change({"rate": 0.4})
    wanted = np.array([0.1, 0.1, 0.05, 0.2, 0.1, 0.1])
    np.testing.assert_allclose(rates_after(viewer.run, np.arange(6)), wanted)
    view = viewer.view("error")
    heights = view.rate_curve.getData()[1][::2]
    np.testing.assert_allclose(heights / heights.max(), wanted / 0.2)
    assert "rate 0.05" in viewer.hover("error", view.to_canvas(3, heights[0]))


def test_cross_entropy_is_shown_if_chosen_before_training_and_not_if_chosen_midway(viewer):
    viewer.start(source="moons", epochs=4)
    viewer.workspace.change({"error": "cross-entropy"})
    viewer.train(len(viewer.run.problem.train))
    assert viewer.heading("error")[1].startswith("cross-entropy")
    assert np.isfinite(plotted(viewer, "training")).all()
    viewer.start(source="moons", epochs=4)
    viewer.train(len(viewer.run.problem.train))
    viewer.workspace.change({"error": "cross-entropy"})
    viewer.train()
    assert viewer.heading("error")[1].startswith("squared error")
