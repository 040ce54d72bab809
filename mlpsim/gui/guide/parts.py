"""The boxes in the panel where the student works: a prediction or question, and a task."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from mlpsim.errors import InputError
from mlpsim.gui import theme
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.guide.prose import Prose
from mlpsim.gui.icons import IconName
from mlpsim.gui.widgets import STRETCH, IconLabel, button, column, label, restyle, row, show_unless_empty
from mlpsim.walkthroughs.format import Question
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import Reply
from mlpsim.walkthroughs.prose import as_typed

_VERDICT_ICONS: dict[bool | None, IconName | None] = {True: "tick", False: "cross", None: None}
_OBVIOUS_ACTIONS = ("train", "select-unit", "select-example", "reveal")  # alone, they only repeat the goal


class _PanelBox(QFrame):
    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        self.setObjectName(f"{name}-part")
        self.setProperty("role", "part")
        self.verdict, self.prompt, self.feedback = IconLabel("verdict"), Prose(), Prose()
        self.points = label(role="muted")
        header = row(label(title, "heading"), self.points, STRETCH, self.verdict)
        self.items = column(header, self.prompt, on=self, spacing=5, margins=(10, 7, 10, 8))
        self.feedback.setProperty("role", "feedback")
        self.feedback.setIndent(0)

    def show_points(self, points: float) -> None:
        """Show what this part is worth. Zero shows nothing."""
        self.points.setText("1 point" if points == 1 else f"{points:g} points")
        self.points.setVisible(points > 0)

    def show_verdict(self, waiting: bool, text: str, right: bool | None) -> None:
        restyle(self, "waiting", waiting)
        restyle(self.verdict, "right", {True: "true", False: "false", None: ""}[right])
        self.verdict.say(text, _VERDICT_ICONS[right])


class _ChoiceRow(QWidget):
    """A radio button beside a label, since the button's own text can neither wrap nor hold a formula."""

    def __init__(self, text: str, folder: Path) -> None:
        super().__init__()
        self.radio, self.prose = QRadioButton(), Prose()
        self.radio.setAccessibleName(text)
        self.prose.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        line = row(self.radio, self.prose, on=self, spacing=3, grow=self.prose)
        line.setAlignment(self.radio, Qt.AlignmentFlag.AlignTop)
        self.prose.say(text, folder)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.click()


class QuestionPart(_PanelBox):
    def __init__(self, guide: Guide, name: str) -> None:
        super().__init__(name, "Predict" if name == "predict" else "Question")
        self._guide, self._name = guide, name
        self._asked: tuple[object, ...] = ()
        self.choices: list[_ChoiceRow] = []
        self._group, self._list = QButtonGroup(self), column(spacing=4)
        self.number, self.words = QLineEdit(placeholderText="A number"), QPlainTextEdit(tabChangesFocus=True)
        self.words.setPlaceholderText("In your own words")
        self.words.textChanged.connect(self._keep_draft)
        self.number.returnPressed.connect(self._answer)
        for field in (self.number, self.words):
            field.setAccessibleName("Your answer")
        self.complaint = label(role="complaint", wrap=True)
        self.submit = button("Answer", self._answer, "chip")
        self.show_me = button(
            "Show me", guide.show_me, "chip", "Shows the answer. Your hand-in will say that it was shown."
        )
        self._form = QWidget()
        buttons = row(self.submit, self.show_me, STRETCH)
        column(self._list, self.number, self.words, self.complaint, buttons, on=self._form, spacing=6)
        self.change = button("Change the answer", self._reopen, "link")
        self.items.addWidget(self._form)
        self.items.addWidget(self.feedback)
        self.items.addWidget(self.change, alignment=Qt.AlignmentFlag.AlignLeft)

    def present(self, player: Player) -> None:
        question: Question | None = getattr(player.step.block, self._name)
        reply: Reply = getattr(player.record, self._name)
        waiting, folder = player.waiting == self._name, player.walkthrough.path.parent
        answered = bool(reply.given or reply.shown)
        self.setVisible(question is not None and (waiting or answered))
        if question is None:
            return
        where = player.walkthrough.path, player.step.title
        if self._asked != (asked := (*where, waiting, question.free, reply.question, *reply.choices)):
            self._asked = asked
            self._ask(question, reply, folder)
        if self.words.toPlainText() != reply.draft:
            with QSignalBlocker(self.words):
                self.words.setPlainText(reply.draft)
        self.prompt.say(reply.question, folder)
        self._form.setVisible(waiting)
        is_marked_later = self._name == "ask" and player.walkthrough.is_student_copy
        self.show_me.setVisible(self._name == "ask" and not is_marked_later)
        self.change.setVisible(is_marked_later and player.waiting is None)
        self.show_points(question.points if is_marked_later else 0)
        self.words.setFixedHeight(theme.px(64))
        self.feedback.say(reply.feedback if waiting else self._outcome(reply), folder)
        self.show_verdict(waiting, *self._verdict(reply, waiting))

    def _verdict(self, reply: Reply, waiting: bool) -> tuple[str, bool | None]:
        if reply.right:
            return "Right", True
        if reply.shown:
            return "Shown" if reply.truth or self._name == "ask" else "Passed over", None
        if reply.right is None:
            return "Noted" if reply.given else "", None
        return ("Not yet", False) if waiting else ("It turned out otherwise", None)

    def _outcome(self, reply: Reply) -> str:
        lines = []
        if reply.given and not reply.shown:
            lines.append(f"**You said:** {reply.given[-1] if reply.choices else as_typed(reply.given[-1])}")
        if reply.truth and not reply.right:
            lines.append(f"**{'In fact' if self._name == 'predict' else 'Answer'}:** {reply.truth}")
        return "\n\n".join(filter(None, [*lines, reply.feedback]))

    def _ask(self, question: Question, reply: Reply, folder: Path) -> None:
        for old in self.choices:
            self._group.removeButton(old.radio)
            old.hide()
            old.deleteLater()
        self.choices = [_ChoiceRow(text, folder) for text in reply.choices]
        before: QWidget = self.words  # Qt ignores an order that names what takes no focus
        for choice in self.choices:
            self._group.addButton(choice.radio)
            self._list.addWidget(choice)
            self.setTabOrder(before, choice.radio)
            before = choice.radio
        if self.choices:
            self.setTabOrder(before, self.submit)
            self.setTabOrder(self.submit, self.show_me)
        self.number.clear()
        self.number.setVisible(question.number is not None)
        self.words.setVisible(question.free)
        self.complaint.hide()

    def _reopen(self) -> None:
        if player := self._guide.player:
            self._guide.act(player.reopen_question)

    def _keep_draft(self) -> None:
        if player := self._guide.player:
            getattr(player.record, self._name).draft = self.words.toPlainText()
            self._guide.store_soon()

    def _answer(self) -> None:
        player = self._guide.player
        chosen = [choice.prose.markdown for choice in self.choices if choice.radio.isChecked()]
        given = "".join(chosen) or self.number.text() or self.words.toPlainText()
        if not player or player.waiting != self._name:
            return
        try:
            self._guide.act(lambda: player.answer(given))
        except InputError as error:
            show_unless_empty(self.complaint, str(error))
        else:
            self.complaint.hide()


class TaskPart(_PanelBox):
    def __init__(self, guide: Guide) -> None:
        super().__init__("task", "Task")
        self.check = button(
            "Check", guide.check, "chip", "Judges the network as it is now, and gives a hint."
        )
        self.show_me = button(
            "Show me",
            guide.show_me,
            "chip",
            "Does the task for you. Your hand-in will say that it was shown.",
        )
        self._buttons = QWidget()
        row(self.check, self.show_me, STRETCH, on=self._buttons)
        self.items.addWidget(self.feedback)
        self.items.addWidget(self._buttons)

    def present(self, player: Player, training: bool) -> None:
        task, work, folder = player.step.task, player.record.task, player.walkthrough.path.parent
        self.setVisible(task is not None and player.waiting != "predict")
        if task is None:
            return
        hint = "" if training else player.hint
        self.prompt.say(work.goal, folder)
        self._buttons.setVisible(not work.done and not player.showing)
        self.check.setEnabled(not training)
        self.show_me.setVisible(not player.walkthrough.is_student_copy)
        self.show_points(task.points if player.walkthrough.is_student_copy else 0)
        way = "**One way:** " + as_typed(", then ".join(action.describe() for action in task.solution)) + "."
        if len(task.solution) == 1 and task.solution[0].name in _OBVIOUS_ACTIONS:
            way = ""
        if work.done and work.passed:
            feedback, verdict, right = work.feedback, "Done", True
        elif work.done:
            feedback, verdict, right = f"{way}\n\n{work.feedback}".strip(), "Shown", None
        elif player.showing:
            feedback, verdict, right = way, "Showing…", None
        elif hint:
            feedback, verdict, right = f"**Hint:** {hint}", "Not yet", False
        else:
            feedback, verdict, right = "", "", None
        self.feedback.say(feedback, folder)
        self.show_verdict(not work.done, verdict, right)
