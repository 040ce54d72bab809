"""test_extending.py runs these in a process that has the method and the rule of extensions.py."""

import numpy as np
import pytest

import mlpsim
from mlpsim.experiment import pruning
from mlpsim.experiment.importing.model_import import imported_run
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.network.backprop import gradients
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.gui.conftest import compiled, font, launch, user, window  # noqa: F401
from tests.learning.support import ENGINES, flat, start, train, weights

BOTH = ("backprop", "mine")


def show(user, **options):  # noqa: F811
    """Return the ids of the views on show."""
    user.workspace.show(options)
    user.settle()
    return {name for name, card in user.window.tabs.cards.items() if card.isVisible()}


@pytest.mark.parametrize("source", ["moons", "sine", "drawn-faces", "table"])
def test_the_defaults_and_the_settings_that_apply_are_the_same(source, tmp_path):
    if source == "table":
        source = tmp_path / "t.csv"
        source.write_text("x,y\n" + "".join(f"{n / 7},{'abc'[n % 3]}\n" for n in range(60)), encoding="utf-8")
    usual, mine = (new_run({"source": str(source), "method": name}) for name in BOTH)
    assert mine.experiment.differences(usual.experiment) == {"method": "mine"}
    for key in usual.experiment.controls():
        assert bool(why_unused(key, mine)) == bool(why_unused(key, usual)), key


@pytest.mark.parametrize("chosen", [{"method": "mine"}, {"rule": "sign", "rate": 0.01}], ids=str)
def test_it_goes_on_after_saving(chosen, tmp_path):
    run = new_run({"source": "moons", "epochs": 6, **chosen})
    save_project(Project(run.advanced(2 * len(run.problem.train))), tmp_path / "a.mlpsim")
    opened = open_project(tmp_path / "a.mlpsim").run
    assert opened.experiment == run.experiment
    assert weights(opened.finished()).tolist() == weights(run.finished()).tolist()


@pytest.mark.parametrize(("open_method", "kept"), [("mine", "mine"), ("committee", "backprop")])
def test_it_is_kept_when_a_model_is_opened(open_method, kept):
    model = new_run({"source": "moons", "epochs": 2}).finished().model()
    assert imported_run(model, new_run({"source": "moons", "method": open_method})).experiment.method == kept


def test_a_study_finds_no_difference():
    study = mlpsim.study("moons", vary={"method": list(BOTH)}, seeds=2, epochs=3, jobs=1)
    usual, mine = study.summary()["rows"]
    assert mine["validation"] == usual["validation"]


@pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
def test_a_rule_without_a_kernel_takes_its_own_step_in_both_engines(engine):
    run = start(rule="sign", rate=0.01)
    slopes = flat(gradients(run.state.network, run.problem.train.inputs, run.problem.train.targets))
    assert weights(train(run, engine, [1])) == pytest.approx(weights(run) - 0.01 * np.sign(slopes))


def test_the_builder_offers_both_and_every_tab_has_the_same_views(user):  # noqa: F811
    places = [{"tab": "inside", "inside": each} for each in ("steps", "surface", "hidden", "explain")]
    places += [{"tab": each} for each in ("prune", "train")]
    seen = []
    for title in ("Backpropagation", "My method"):
        user.start(source="circles", hidden=10, epochs=60)
        user.choose("method", title)
        user.train()
        views = [show(user, **place) for place in places]
        assert all(views)

        show(user, tab="inside", inside="steps")
        stages = [user.heading("steps")[0]]
        while user.find("next-stage").isEnabled():
            user.click("next-stage")
            stages.append(user.heading("steps")[0])
        assert "Back: hidden" in stages
        while user.find("previous-stage").isEnabled():
            user.click("previous-stage")

        assert "surface" in show(user, tab="inside", inside="surface")

        show(user, tab="prune")
        user.slide("remove", 18)
        user.click("retrain")
        assert (user.run.state.epoch, pruning.removed(user.run)) == (72, 18)
        seen.append((views, stages, weights(user.run).tolist()))
        show(user, tab="train")
    assert user.run.experiment.method == "mine"
    assert seen[0] == seen[1]
    for title in ("delta-bar-delta", "sign descent"):
        user.choose("rule", title)
        assert user.run.experiment.update_rule.title == title


def test_a_fault_is_diagnosed_and_cured(user):  # noqa: F811
    user.start(source="sine", rate=0.3, method="mine")
    user.train()
    assert user.find("diagnosis").title.text() == "Oscillating"
    user.click("cure")
    user.wait()
    assert (user.run.experiment.method, user.find("diagnosis").evidence.text()) == ("mine", "No fault found.")


def test_it_learns_while_driving(user):  # noqa: F811
    user.start(source="roads", examples=150, method="mine")
    show(user, tab="drive")
    user.wait_until(lambda: user.session.trainer.ready)
    first = weights(user.run)
    user.click("teach")
    user.window.tabs.bar.controller.advance(3)
    user.click("park")
    assert user.run.experiment.method == "mine"
    assert (weights(user.run) != first).any()


def test_cascade_correlation_refuses_the_rule():
    with pytest.raises(mlpsim.errors.InputError, match="cannot use sign"):
        changed_run(new_run({"source": "xor", "method": "cascade"}), {"rule": "sign"})
