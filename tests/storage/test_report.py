import io
import re
from dataclasses import replace

import pytest
from PIL import Image

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.report import Figure, Section, write_report
from tests.data.support import write_files


@pytest.fixture
def page(tmp_path):
    def page(project, figures=(), **options):
        write_report(project, tmp_path / "report.html", figures, **options)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return page


def trained(**settings):
    return Project(new_run({"source": "moons", "epochs": 20, **settings}).finished())


def figure(width, title="Error", caption="by epoch"):
    stream = io.BytesIO()
    Image.new("RGB", (width, 10)).save(stream, "PNG")
    return Figure(title, caption, stream.getvalue())


def test_sections_come_first_and_nothing_is_fetched(page):
    answers = Section("Answers", '<p class="right">yes</p>')
    text = page(trained(), [figure(1600), figure(800)], sections=[answers])
    assert re.findall("<h2>(.*)</h2>", text) == ["Answers", "Data", "Results", "Figures", "Settings"]
    assert answers.html in text
    assert re.findall('<figure class="(.*?)"', text) == ["wide", "narrow"]
    assert not re.search(r'<script|<link|url\(|@import|href=|src="(?!data:)', text)


def test_results_name_their_weights(page):
    project = trained()
    text = page(project)
    assert f"weights of epoch {project.run.state.best.epoch}, where the validation error was lowest" in text
    assert f"<td>{project.run.score('validation').error:.4g}</td>" in text
    assert "Finished 20 epochs." in text
    assert "synthetic" in text
    assert "last weights, those of epoch 20" in page(trained(keep="last"))


def test_the_test_score_appears_only_when_given(page):
    project = trained()
    assert "still sealed" in page(project)
    project, score = replace(project, test_looks=2).tested()
    without, given = page(project), page(project, test_score=score)
    assert "<td>Test</td>" not in without
    assert f"<td>Test</td><td>{score.examples}</td><td>{score.error:.4g}</td>" in given
    assert "looked at 3 times" in without
    assert "looked at 3 times" in given


def test_only_what_applies_is_listed(page):
    text = page(trained(source="sine"))
    assert "<dt>Learning rate</dt>" in text
    assert "Image size" not in text
    assert "<th>Accuracy</th>" not in text
    text = page(trained(source="encoder"))
    assert "<td>Validation</td>" not in text
    assert "There is no test set." in text


def test_untrained_unfinished_and_diverged_runs_say_so(page):
    run = new_run({"source": "xor", "epochs": 50})
    assert "has not been trained" in page(Project(run))
    assert "2 examples into epoch 2" in page(Project(run.advanced(6)))
    assert "unfinished: 1 of 50 epochs" in page(Project(run.advanced(6)))
    assert '<p class="wrong">Training diverged' in page(trained(source="sine", rate=5))


def test_changes_during_the_run_are_listed(page):
    run = changed_run(new_run({"source": "xor", "rate": 0.5}).advanced(12), {"rate": 0.1})
    assert "<td>3</td><td>Learning rate</td><td>0.5</td><td>0.1</td>" in page(Project(run))


def test_the_users_text_is_escaped_and_their_folders_left_out(page, tmp_path):
    write_files(tmp_path / "a&b", [f"{name}/{i}.pgm" for name in ("cat", "dög") for i in range(5)])
    run = new_run({"source": tmp_path / "a&b"})
    # Not every system allows a folder of this name.
    run = replace(
        run, problem=replace(run.problem, coding=replace(run.problem.coding, classes=("<b>", "dög")))
    )
    text = page(Project(run), [figure(8, '"<b>', "<b>")], sections=[Section("<b>", "")], title="<b>")
    assert "<b>" not in text
    assert "a&b" not in text
    assert "&lt;b&gt;, dög" in text
    assert 'alt="&quot;&lt;b&gt;"' in text
    assert tmp_path.name not in text
    assert "synthetic" not in text


@pytest.mark.parametrize(("name", "reason"), [("run.mlpsim", "end in .html"), ("no/r.html", "no folder")])
def test_a_bad_name_writes_nothing(tmp_path, name, reason):
    with pytest.raises(InputError, match=reason):
        write_report(trained(), tmp_path / name, [])
    assert not list(tmp_path.iterdir())
