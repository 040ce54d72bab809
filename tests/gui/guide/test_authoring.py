"""What an instructor sees while writing a walkthrough."""

import numpy as np
import pytest
from PIL import Image, ImageOps
from PySide6.QtGui import QImage

from mlpsim.gui import theme
from mlpsim.gui.guide.prose import Prose
from tests.walkthroughs.support import edited, line_of, one_step, write

BROKEN = edited("spotlight: rate", "spotlight: rat")


def ink(widget):
    """Where it differs clearly from its background."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    rows = np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()].astype(int)
    return np.abs(rows - np.median(rows)) > 70


def test_saving_reloads_and_a_mistake_keeps_the_last_good_version(student, tmp_path):
    student.answer("It will")
    student.train()
    run = student.run
    write(tmp_path, BROKEN)
    student.wait_until(lambda: student.notice)
    assert f"lesson.md, line {line_of('spotlight: rat', BROKEN)}: " in student.notice
    assert student.step == "Slow  ✓"

    write(tmp_path, edited("The rate is", "Mended, the rate is"))
    student.wait_until(lambda: not student.notice)
    assert student.panel.text.markdown.endswith("Mended, the rate is 0.0005.")
    assert (student.step, student.run) == ("Slow  ✓", run)

    write(tmp_path, edited("rate: 0.0005", "rate: 0.00025"))
    student.wait_until(lambda: student.run.experiment.rate == 0.00025)


@pytest.mark.slow
def test_an_edited_question_is_asked_anew(student, tmp_path):
    student.go_to("Reflect")
    write(tmp_path, edited("explain: Small steps waste time.", "number: 3"))
    student.wait_until(lambda: student.player.step.block.ask.number)
    student.settle()
    assert (student.panel.ask.number.isVisible(), student.panel.ask.words.isVisible()) == (True, False)


@pytest.mark.slow
def test_a_file_that_failed_to_open_opens_once_it_is_mended(user, tmp_path):
    user.drop(write(tmp_path, BROKEN))
    assert (user.player, "Did you mean 'rate'?" in user.notice) == (None, True)
    write(tmp_path)
    user.wait_until(user.panel.isVisible)
    assert user.notice == ""


@pytest.mark.slow
def test_the_open_file_still_reloads_after_another_failed_to_open(student, tmp_path):
    student.drop(write(tmp_path, BROKEN, "other.md"))
    assert "other.md, line" in student.notice
    write(tmp_path, edited("# Rates", "# Paces of learning"))
    student.wait_until(lambda: student.panel.title.text().startswith("Paces"))


@pytest.mark.slow
def test_wide_formulas_and_pictures_fit_the_panel(user, tmp_path):
    ImageOps.expand(Image.new("L", (1160, 260), "white"), border=20).save(tmp_path / "wide.png")
    for place, text in enumerate(("$$" + "x + " * 30 + "y$$", "![Wide](wide.png)")):
        user.drop(write(tmp_path, one_step("setup: xor", text), f"{place}.md"))
        drawn = ink(user.panel.text)
        columns, rows = (np.flatnonzero(drawn.any(axis=axis)) for axis in (0, 1))
        assert columns[-1] - columns[0] > 200
        assert rows[-1] - rows[0] < 90
        assert user.window.width() == 1366


@pytest.mark.parametrize("look", [{"dark": False}, {"dark": True}, {"zoom": 1.5}], ids=str)
def test_an_inline_formula_stands_on_the_line_of_the_text(user, tmp_path, look):
    user.drop(write(tmp_path, one_step("setup: xor", "Text")))
    user.window.set_look(**look)
    prose = user.panel.findChild(Prose)
    for tail in ("", "_j", "^2", r"\frac{a}{b}"):
        prose.say(rf"L $\mathrm{{L}}\,{{}}{tail}$", tmp_path)
        user.settle()
        drawn = ink(user.panel)[prose.mapTo(user.panel, prose.rect().topLeft()).y() :][: prose.height(), 5:-5]
        starts = np.flatnonzero(np.diff(drawn.any(axis=0).astype(int)) == 1) + 1
        feet = [np.flatnonzero(drawn[:, x : x + theme.px(4)].any(axis=1))[-1] for x in starts[:2]]
        assert abs(feet[0] - feet[1]) <= 1, tail
