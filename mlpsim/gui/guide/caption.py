"""The strip under the views that stands for the walkthrough's panel during a lecture."""

from string import ascii_lowercase

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea

from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.guide.prose import Prose
from mlpsim.gui.widgets import column, styled_frame
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import Reply
from mlpsim.walkthroughs.prose import as_typed

_LARGEST_SHARE_OF_THE_WINDOW = 0.3
_GAP = " &nbsp; &nbsp; &nbsp; "


class StepCaption(QScrollArea):
    """Shows the step's title, and the question, task or explanation that the clicker has reached."""

    def __init__(self, guide: Guide) -> None:
        super().__init__(widgetResizable=True)
        self._guide = guide
        self.text, self._sheet = Prose(), styled_frame("sheet")
        column(self.text, on=self._sheet, margins=(14, 6, 14, 6))
        self.setWidget(self._sheet)
        self.setAccessibleName("The step's caption")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def refresh(self, shown: bool) -> None:
        player = self._guide.player
        self.setVisible(shown and player is not None)
        if shown and player:
            self.text.say(caption_of(player), player.walkthrough.path.parent)
            self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        needed = self._sheet.heightForWidth(self.contentsRect().width()) + 2 * self.frameWidth()
        self.setFixedHeight(max(min(needed, round(_LARGEST_SHARE_OF_THE_WINDOW * self.window().height())), 0))


def caption_of(player: Player) -> str:
    """Return the caption as Markdown. A step's own text is shown only if it has no task or question."""
    step, record = player.step, player.record
    title = f"**{player.index + 1} of {len(player.walkthrough.steps)}: {as_typed(step.title)}**"
    if player.waiting == "predict":
        paragraphs = _question(record.predict)
    elif player.waiting == "task":
        paragraphs = [record.task.goal]
    elif step.block.ask and player.waiting is None:
        paragraphs = [record.ask.question, _answer(record.ask)]
    elif step.task or step.block.ask:
        paragraphs = [_answer(record.predict), record.task.feedback, *_question(record.ask)]
        if not any(paragraphs):
            paragraphs = [record.task.goal]
    else:
        paragraphs = [record.text]
    return "\n\n".join(filter(None, [title, *paragraphs]))


def _question(reply: Reply) -> list[str]:
    lettered = zip(ascii_lowercase, reply.choices, strict=False)
    return [reply.question, _GAP.join(f"**({letter})** {choice}" for letter, choice in lettered)]


def _answer(reply: Reply) -> str:
    if not reply.truth:
        return reply.feedback
    return f"**Answer:** {reply.truth}{_GAP}{reply.feedback}"
