"""The window in both fonts that it is laid out for, and without signs that a font may lack."""

import ast
import unicodedata
from pathlib import Path
from unittest.mock import patch

import pytest
from PySide6.QtGui import QFont, QRawFont

import mlpsim
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import sketch
from mlpsim.walkthroughs.course import course

in_both_fonts = pytest.mark.parametrize("font", ["DejaVu Sans", "Inter"], indirect=True)


def written_characters():
    """The characters beyond ASCII in the window's texts and in the course."""
    package = Path(mlpsim.__file__).parent
    texts = [lesson.path.read_text(encoding="utf-8") for lesson in course().values()]
    for folder in ("gui", "experiment", "walkthroughs"):
        for path in (package / folder).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    return {character for text in texts for character in text if not character.isascii()}


@in_both_fonts
@pytest.mark.slow
def test_the_font_has_every_character_and_signs_are_not_written_as_text(font):
    face = QRawFont.fromFont(QFont(font))
    written = {character for character in written_characters() if character.isprintable()}
    assert not {character for character in written if not face.supportsCharacter(ord(character))}
    signs = {character for character in written if unicodedata.category(character) == "So"}
    assert signs <= {"°"}


@in_both_fonts
@pytest.mark.parametrize("lesson", ["tour", "alvinn"])
@pytest.mark.slow
def test_the_window_fits_beside_a_walkthrough(font, user, lesson):
    assert theme.font().family() == font
    user.window.guide.start(course()[lesson].path)
    user.settle()
    user.window.guide.go_to(1)
    user.settle()
    assert user.window.size().toTuple() == (1366, 768)
    for card in user.window.tabs.cards.values():
        assert not card.isVisible() or not card.caption.shown.endswith("…")


@in_both_fonts
@pytest.mark.slow
def test_the_network_writes_said_and_true_in_full(font, user):
    classes, written = user.run.problem.coding.classes, set()
    for example in range(0, len(user.run.problem.dataset), 13):
        user.workspace.select_example(example)
        user.settle()
        with patch.object(sketch, "_elided", side_effect=sketch._elided) as elided:
            user.view("network").grab()
        calls = [call.args for call in elided.call_args_list]
        written |= {sketch._elided(*call) for call in calls if call[0].startswith(("said: ", "true: "))}
    assert {text.partition(" ")[0] for text in written} == {"said:", "true:"}
    assert {text.partition(" ")[2] for text in written} <= set(classes)
    assert sketch.text_width("said: straight", 13, True) + sketch.ICON_ROOM <= (
        user.view("network").area.right() - user.spot("network", Unit(1, 0)).rect.right() - 8
    )


def test_a_texts_width_is_in_proportion_to_its_size(font):
    """Views measure a text once, and draw it at any zoom."""
    theme.apply(dark=False, new_zoom=1.0)
    small, large = (theme.font_and_metrics(size, False)[1].horizontalAdvance("output 10") for size in (9, 90))
    assert small == pytest.approx(large / 10, rel=0.01)
