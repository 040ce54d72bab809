"""The test set gives nothing away until the user asks, and each look is counted."""

import pytest

from mlpsim.gui.files.report_figures import report_figures


def sealed(user):
    return not user.find("test-figure").value.isVisible() and user.find("reveal").isVisible()


def test_the_score_is_shown_on_request_and_sealed_again_by_training(user):
    user.choose("keep", "last")
    user.train_for(3)
    assert sealed(user)
    assert user.figure("test-figure") == ("Test accuracy", "–")
    user.click("reveal")
    assert user.figure("test-figure") == ("Test accuracy, 1 look", f"{user.run.score('test').accuracy:.1%}")
    assert not user.action("Reveal the test score").isEnabled()
    user.train()
    assert sealed(user)
    user.menu("Reveal the test score")
    assert user.figure("test-figure")[0] == "Test accuracy, 2 looks"


def test_a_look_cannot_be_taken_back(user):
    user.click("new-weights")
    user.click("reveal")
    user.menu("Undo")
    assert sealed(user)
    assert user.figure("test-figure")[0] == "Test accuracy, 1 look"


@pytest.mark.slow
def test_no_view_runs_a_test_example_through_the_network(user):
    assert user.choices("show-split") == ["validation", "train"]
    example, row = user.workspace.example, int(user.run.problem.parts["test"].rows[0])
    user.menu("Data tab")
    user.choose("show-browse", "test")
    about = user.hover("browser", row)
    assert "sealed" in about
    assert "said" not in about
    user.click_spot("browser", row)
    assert user.workspace.example == example


def test_the_test_figure_names_its_epoch_when_the_other_figures_are_of_another(user):
    user.choose("keep", "best")
    user.train_for(3)
    user.type("rate", 50)
    user.train()
    best = user.run.state.best.epoch
    assert best < user.run.state.epoch
    user.click("reveal")
    assert user.figure("test-figure")[0] == f"Test at epoch {best}, 1 look"
    user.choose("show-split", "test")
    assert user.figure("test-figure")[0] == "Test accuracy, 2 looks"
    assert user.figure("epoch") == ("Best epoch", f"{best} / 6")


def test_training_puts_the_test_examples_and_the_test_curve_away(user):
    user.choose("keep", "last")
    user.train_for(3)
    assert not user.view("error").offers("test_curve")
    user.click("reveal")
    user.choose("show-split", "test")
    user.click("show-test_curve")
    assert user.view("error").curves["test"].isVisible()
    user.train()
    assert not user.view("error").curves["test"].isVisible()
    assert user.choices("show-split") == ["validation", "train"]
    user.click("reveal")
    assert not user.find("show-test_curve").isChecked()
    assert (user.workspace.evaluation.split, user.workspace.project.test_looks) == ("validation", 4)


def test_a_test_curve_that_is_cancelled_is_not_a_look(user):
    user.train_for(3)
    user.click("reveal")
    user.workspace.show({"test_curve": True})
    user.session.poll()
    assert user.session.tasks.current.label == "Computing the test curve"
    user.session.tasks.cancel()
    user.settle()
    assert not user.find("show-test_curve").isChecked()
    assert (user.workspace.test_curve, user.workspace.project.test_looks) == (None, 1)


def test_another_test_set_keeps_the_whole_run_and_is_sealed(user, tmp_path):
    for name, numbers in (("first.csv", range(60)), ("second.csv", range(100, 109))):
        rows = [f"{number / 7},{number % 5},{'odd' if number % 2 else 'even'}" for number in numbers]
        (tmp_path / name).write_text("\n".join(["a,b,parity", *rows]))
    user.start(source=str(tmp_path / "first.csv"), target="parity", epochs=5)
    user.train()
    trained = user.run
    user.click("reveal")
    user.choose("show-split", "test")
    user.workspace.rewind(2)
    user.session.change({"test": str(tmp_path / "second.csv")})
    user.settle()
    assert user.notice == "The trained network is kept. The test set has 9 examples."
    assert user.run.state is trained.state
    assert sealed(user)
    assert user.workspace.evaluation.split == "validation"
    user.click("reveal")
    user.click("show-test_curve")
    assert user.workspace.test_curve.errors[trained.state.best.epoch] == pytest.approx(
        user.run.score("test").error
    )
    assert user.workspace.project.test_looks == 4


@pytest.mark.slow
def test_a_report_shows_as_much_of_the_test_set_as_the_window_and_counts_no_look(user):
    def captions():
        return [figure.caption for figure in report_figures(user.workspace)]

    user.train_for(2)
    user.workspace.show({"split": "test"})
    assert not any("test examples" in caption for caption in captions())
    user.click("reveal")
    user.choose("show-split", "test")
    assert any("test examples" in caption for caption in captions())
    assert user.workspace.project.test_looks == 2


def test_without_a_test_set_there_is_nothing_to_reveal(user):
    user.choose("preset", "xor")
    assert not sealed(user)
    assert not user.action("Reveal the test score").isEnabled()
