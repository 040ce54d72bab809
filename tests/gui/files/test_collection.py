"""Collecting figures from several experiments, and saving them as one report."""

import re
from pathlib import Path

from PySide6.QtTest import QTest

from mlpsim.experiment.studies.current_study import run_study
from mlpsim.storage.folders import config_folder
from tests.gui.user import User
from tests.gui.views.test_side_by_side import compare


def collect(user, title):
    menu = user.action("Collect a view").menu()
    menu.aboutToShow.emit()
    next(entry for entry in menu.actions() if entry.text() == title).trigger()
    user.settle()


def open_collection(user):
    user.menu("Collected figures")
    return user.find("collection-list").window()


def listed(dialog):
    return [dialog.list.item(place).text().split(":")[0] for place in range(dialog.list.count())]


def saved_report(user):
    with user.answering("report.html"):
        user.click("collection-save")
    return Path("report.html").read_text(encoding="utf-8")


def test_three_experiments_make_one_report_that_says_how_they_differ(user):
    accuracies = []
    for hidden in (2, 5, 9):
        user.start(source="moons", examples=40, hidden=hidden)
        user.train_for(3)
        collect(user, "Error")
        accuracies.append(f"<td>{user.run.score('validation').accuracy:.1%}</td>")
    user.click("reveal")
    collect(user, "Confusion")
    assert "4 figures" in user.status
    open_collection(user)
    user.type("collection-title", "<i>Homework</i>", enter=False)
    QTest.keyClicks(user.find("collection-sentence"), "<script>2 & 5</script>")
    page = saved_report(user)
    assert "4 figures from 3 experiments" in page
    assert "&lt;script&gt;2 &amp; 5" in page
    assert "<h1>&lt;i&gt;Homework" in page
    assert "<script" not in page
    differences, results = re.findall("<tbody>(.*?)</tbody>", page, re.DOTALL)[:2]
    assert re.findall("<td>(.*?)</td>", differences)[1:] == ["2", "5", "9"]
    assert "Validation accuracy</td>" + "".join(accuracies) in results
    assert "Test accuracy</td><td>–</td><td>–</td>" in results
    assert user.workspace.project.test_looks == 1


def test_every_change_is_there_for_a_window_that_starts_while_this_one_was_never_closed(user, launch):
    collect(user, "Error")
    collect(user, "Network")
    user.choose("preset", "xor")
    dialog = open_collection(user)
    collect(user, "Output")
    QTest.keyClicks(dialog.sentence, "One line is not enough.")
    user.click("collection-up")
    user.click("collection-up")
    dialog.list.setCurrentRow(1)
    with user.answering("Cancel"):
        user.click("collection-remove")
    assert dialog.list.count() == 3
    with user.answering("Discard"):
        user.click("collection-remove")

    later = User(launch())
    dialog = open_collection(later)
    assert listed(dialog) == ["1. Output\nExperiment 1", "2. Network\nExperiment 2"]
    assert dialog.sentence.toPlainText() == "One line is not enough."
    with later.answering("Discard"):
        later.click("collection-remove-all")
    assert "no figures yet" in dialog.about.text()
    assert not later.find("collection-save").isEnabled()


def test_damage_is_named_and_costs_no_other_figure(user):
    for title in ("Error", "Network"):
        collect(user, title)
    first, second = (config_folder() / "figures").glob("*.json")
    first.write_text("{", encoding="utf-8")
    dialog = open_collection(user)
    assert "1 figure in" in dialog.message.text()
    assert "1 figure from 1 experiment" in saved_report(user)
    second.with_suffix(".png").write_bytes(b"no picture")
    user.click("collection-save")
    assert "missing or damaged" in dialog.message.text()
    assert first.exists()


def test_a_figure_of_a_pair_carries_the_sides_that_it_shows(user):
    user.start(source="moons", examples=40, epochs=3, hidden=2)
    compare(user, "hidden", 7)
    user.train()
    user.click("reveal")
    collect(user, "A: hidden units 2")
    collect(user, "Error")
    assert "B is Experiment 2" in open_collection(user).list.item(1).text()
    page = saved_report(user)
    first, second = re.findall("<figure.*?</figure>", page, re.DOTALL)
    assert "2-2-1" in first and "2-7-1" not in first
    assert "2-2-1" in second and "2-7-1" in second
    assert "<td>Hidden units</td><td>2</td><td>7</td>" in page
    assert re.search(r"Test accuracy</td><td>–</td><td>[\d.]+%", page)


def test_a_figure_of_the_compare_tab_carries_its_own_runs_and_not_the_open_one(user):
    user.start(source="moons", examples=40, epochs=3, rate=0.123)
    user.train()
    user.workspace.show({"tab": "compare", "vary_values": "2, 7", "seeds": 2})
    run_study(user.workspace)
    user.workspace.restart()
    user.type("rate", 0.456)
    user.train()
    collect(user, "Curves")
    user.workspace.show({"compared": "runs"})
    user.settle()
    collect(user, "Curves")
    open_collection(user)
    page = saved_report(user)
    assert "2 figures from 2 comparisons" in page
    study, runs = page.split("<h2>Comparison")[1:]
    assert "hidden 7" in study and "<dd>0.123</dd>" in study and "0.456" not in study
    assert "<dt>Hidden units</dt>" not in study
    assert "rate 0.123" in runs and "rate 0.456" in runs and "<dt>Hidden units</dt>" in runs
