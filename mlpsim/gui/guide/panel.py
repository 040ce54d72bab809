"""The panel on the right, which shows the open walkthrough's step."""

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QProgressBar, QScrollArea, QSizePolicy, QWidget

from mlpsim.gui import theme
from mlpsim.gui.files.dialogs import may_discard
from mlpsim.gui.files.exports import Exports
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.guide.parts import QuestionPart, TaskPart
from mlpsim.gui.guide.prose import Prose
from mlpsim.gui.icons import icon
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import (
    STRETCH,
    ElidedLabel,
    WrappingChooser,
    button,
    column,
    label,
    restyle,
    row,
    styled_frame,
    tip,
)
from mlpsim.walkthroughs.player import Player

_LAYOUT_MILLISECONDS = 40  # until new text has its height


class GuidePanel(QFrame):
    def __init__(self, session: Session, guide: Guide, exports: Exports) -> None:
        super().__init__()
        self.setObjectName("guide")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self._session, self._guide = session, guide
        self._shown: tuple[object, ...] = ()
        self._place: tuple[object, ...] = (None, None)
        self._is_lecturing = False
        self._follows_work = False  # from a new verdict or hint until the student scrolls

        self.title, self.steps = ElidedLabel("heading"), WrappingChooser()
        self._bar = QProgressBar(textVisible=False)
        self.steps.setAccessibleName("Step")
        self.steps.setToolTip(tip("Chooses a step of the walkthrough."))
        self.steps.chosen.connect(self._go_to)
        about = "Leave. Your progress is kept, and your own work returns."
        self.leave = button("", guide.leave, "sign", about, "cross")
        self.leave.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or Space would leave. The menu has the command.
        header = column(row(self.title, self.leave), self.steps, self._bar, spacing=5, margins=(14, 8, 12, 0))

        self.reset_note = label("The network has been reset for this step.", "muted", wrap=True)
        self.text = Prose()
        self.predict = QuestionPart(guide, "predict")
        self.task = TaskPart(guide)
        self.ask = QuestionPart(guide, "ask")
        self._hand_in, self._sign_in = self._hand_in_box(exports), self._sign_in_box()
        sheet, self._step_parts = styled_frame("sheet"), QWidget()
        boxes = (self.predict, self.task, self.ask, self._hand_in)
        column(self.reset_note, self.text, *boxes, on=self._step_parts, spacing=8)
        column(self._sign_in, self._step_parts, STRETCH, on=sheet, spacing=8, margins=(14, 2, 4, 6))
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(sheet)
        self._scroll.setAccessibleName("The step's text")
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The bar's room is kept, or its coming and going would resize the pictures and so the text's height.
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.scroll_bar = self._scroll.verticalScrollBar()
        self.scroll_bar.setEnabled(False)
        self.scroll_bar.rangeChanged.connect(lambda _, most: self.scroll_bar.setEnabled(most > 0))
        self.to_work = button("", self._scroll_to_waiting_box, "chip")
        self.to_work.setParent(self._scroll)  # It floats over the text, so that showing it moves nothing.
        self.to_work.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.to_work.hide()
        self._to_work_timer = QTimer(self, singleShot=True, interval=_LAYOUT_MILLISECONDS)
        self._to_work_timer.timeout.connect(self._offer_way_to_work)
        for signal in (self.scroll_bar.rangeChanged, self.scroll_bar.valueChanged):
            signal.connect(lambda *_: self._to_work_timer.start())

        self.back = button("Back", lambda: guide.move(-1))
        self.reset = button(
            "Reset step", guide.reset_step, "link", "Sets the step up again, for another try."
        )
        self.next = button("Next", self._go_on)
        footer = row(self.back, STRETCH, self.reset, STRETCH, self.next, margins=(14, 0, 12, 9))
        column(header, self._scroll, footer, on=self, spacing=7, grow=self._scroll)
        self._scroll_timer = QTimer(self, singleShot=True, interval=_LAYOUT_MILLISECONDS)
        self._scroll_timer.timeout.connect(self._scroll_to_work)
        # A new text reaches its full height over several rounds of layout.
        self.scroll_bar.rangeChanged.connect(lambda *_: self._scroll_timer.start())
        self.scroll_bar.actionTriggered.connect(lambda _: setattr(self, "_follows_work", False))

    def sizeHint(self) -> QSize:
        return QSize(theme.px(330), 300)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.sizeHint().width(), 200)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._offer_way_to_work()  # at once, or its button would lie outside the panel for a moment
        self._to_work_timer.start()

    def set_lecturing(self, is_lecturing: bool) -> None:
        """Hide the panel during a lecture, and bring it back afterwards."""
        self._is_lecturing = is_lecturing
        self.refresh()

    def refresh(self) -> None:
        player, session = self._guide.player, self._session
        is_wanted = player is not None and not self._is_lecturing
        opening = is_wanted and self.isHidden()
        self.setVisible(is_wanted)
        if opening:
            self._scroll.setFocus()
        if player is None:
            return
        state = (player, player.index, player.record.model_dump(), player.hint, player.showing)
        if self._shown != (shown := (*state, session.trainer.running)):
            self._shown = shown
            focused = self.window().focusWidget()
            self._present(player)
            if focused and self.isAncestorOf(focused) and not focused.hasFocus() and self.isVisible():
                self._scroll.setFocus()  # Qt would give the focus to a button, which Space would press.

    def begin_afresh(self) -> None:
        question = "Forget your answers in this walkthrough, and begin it again?"
        if may_discard(self, question) and self._guide.player:
            self._guide.start(self._guide.player.walkthrough.path, afresh=True)

    def hand_in(self) -> None:
        """Save the hand-in from the menu, at any step. Ask for the student's name first if there is none."""
        if self._guide.needs_student_id:
            self.first_id.setFocus()
        elif (empty := self._empty_field()) is None:
            self.save.click()
        else:
            self._follows_work = False
            self._hand_in.show()
            empty.setFocus()
            QTimer.singleShot(
                _LAYOUT_MILLISECONDS, self, lambda: self._scroll.ensureWidgetVisible(self._hand_in)
            )

    def _hand_in_box(self, exports: Exports) -> QWidget:
        box = styled_frame("part")
        self.student = QLineEdit(placeholderText="Your name")
        self.student.setAccessibleName("Your name")
        self.student.textEdited.connect(self._set_student_name)
        self.student_id = QLineEdit(placeholderText="Your student id")
        self.student_id.setAccessibleName("Your student id")
        self.student_id.textEdited.connect(self._set_student_id)
        about = "One web page with your answers, the checks and the experiment."
        self.save = button("Save the hand-in…", exports.report, "chip", about)
        fields = self.student_id, row(self.student, self.save)
        column(label("Hand-in", "heading"), *fields, on=box, spacing=5, margins=(10, 7, 10, 8))
        return box

    def _sign_in_box(self) -> QWidget:
        box = styled_frame("part")
        self.first_id = QLineEdit(placeholderText="Your student id")
        self.first_id.setAccessibleName("Your student id")
        self.begin = button("Begin", lambda: self._guide.begin_as(self.first_id.text()), "chip")
        self.begin.setEnabled(False)
        self.first_id.textChanged.connect(lambda text: self.begin.setEnabled(bool(text.strip())))
        self.first_id.returnPressed.connect(self.begin.click)
        about = (
            "This lab computes your first weights from your student id, so your results are your own. "
            "Type it with care: to change it, you must begin the lab afresh."
        )
        parts = label("Before you begin", "heading"), label(about, wrap=True), row(self.first_id, self.begin)
        column(*parts, on=box, spacing=5, margins=(10, 7, 10, 8))
        return box

    def _empty_field(self) -> QLineEdit | None:
        """Return the first field for the student's name or id that is still to be filled in."""
        fields = [self.student] if self.student_id.isHidden() else [self.student, self.student_id]
        return next((field for field in fields if not field.text().strip()), None)

    def _set_student_id(self, student_id: str) -> None:
        if player := self._guide.player:
            self._guide.act(lambda: setattr(player.progress, "student_id", student_id))

    def _present_student(self, player: Player) -> None:
        walkthrough, progress, is_signed_in = (
            player.walkthrough,
            player.progress,
            not self._guide.needs_student_id,
        )
        self._sign_in.setVisible(not is_signed_in)
        self._step_parts.setVisible(is_signed_in)
        for control in (self.steps, self.reset):
            control.setEnabled(is_signed_in)
        fields = {self.student: progress.student, self.student_id: progress.student_id}
        for field, text in fields.items():
            if field.text() != text:
                field.setText(text)
        self.student_id.setVisible(walkthrough.is_student_copy or walkthrough.has_student_seeds)
        self.student_id.setEnabled(not walkthrough.has_student_seeds)
        is_in_use = any(control.hasFocus() for control in (*fields, self.save))
        self._hand_in.setVisible(is_in_use or player.nearest_open_step(1) is None)

    def _set_student_name(self, name: str) -> None:
        if player := self._guide.player:
            self._guide.act(lambda: setattr(player.progress, "student", name))

    def _present(self, player: Player) -> None:
        walkthrough, index = player.walkthrough, player.index
        steps, last = walkthrough.steps, index == len(walkthrough.steps) - 1
        duration = f" · {walkthrough.minutes} minutes" if walkthrough.minutes else ""
        self.title.say(walkthrough.title + duration, shorter=walkthrough.title)
        titles = {str(i): f"{i + 1} of {len(steps)}: {step.title}" for i, step in enumerate(steps)}
        self.steps.offer(titles, str(index))
        tick = icon("tick", theme.colors.validation)
        for number, step in enumerate(steps):
            done = player.is_done(step)
            self.steps.setItemIcon(number, tick if done else QIcon())
            self.steps.setItemData(number, "done" if done else "", Qt.ItemDataRole.AccessibleDescriptionRole)
        self._bar.setMaximum(len(steps))
        self._bar.setValue(sum(map(player.is_done, steps)))
        self.reset_note.setVisible(player.resets_the_network and not player.record.task.done)
        opening = player.fill(walkthrough.about) + "\n\n" if index == 0 else ""
        self.text.say((opening + player.record.text).strip(), walkthrough.path.parent)
        self.predict.present(player)
        self.task.present(player, self._session.trainer.running)
        self.ask.present(player)
        self._present_student(player)
        can_go_on = last or player.nearest_open_step(1) is not None
        self.next.setEnabled(can_go_on and not self._guide.needs_student_id)
        self.back.setEnabled(index > 0)
        onward = "Skip" if player.waiting else "Next"
        self.next.setText("Finish" if last else onward)
        restyle(self.next, "role", "" if player.waiting else "primary")
        place = (walkthrough.path, index), (player.waiting, player.hint, player.record.ask.feedback)
        if place[0] != self._place[0]:
            self._follows_work = False
            self.scroll_bar.setValue(0)
        elif place != self._place:
            self._follows_work = True
            self._scroll_timer.start()
        self._place = place
        self._to_work_timer.start()

    def _waiting_box(self) -> QuestionPart | TaskPart | None:
        player = self._guide.player
        boxes: dict[str, QuestionPart | TaskPart] = {
            "predict": self.predict,
            "task": self.task,
            "ask": self.ask,
        }
        return boxes[player.waiting] if player and player.waiting else None

    def _offer_way_to_work(self) -> None:
        """Show a button at the foot of the text while the box that waits for the student is out of sight."""
        box, viewport = self._waiting_box(), self._scroll.viewport()
        if box is None or self._guide.needs_student_id:
            self.to_work.hide()
            return
        top, heading = self._top_of(box) - self.scroll_bar.value(), theme.px(44)
        is_below = top + heading > viewport.height()
        self.to_work.setVisible(is_below or top + box.height() < heading)
        self.to_work.setText("Go to the task" if box is self.task else "Go to the question")
        self.to_work.show_icon("down" if is_below else "up")
        self.to_work.adjustSize()
        corner = viewport.geometry().bottomRight()
        self.to_work.move(corner.x() - self.to_work.width(), corner.y() - self.to_work.height())

    def _scroll_to_waiting_box(self) -> None:
        if box := self._waiting_box():
            self._follows_work = False
            self.scroll_bar.setValue(self._top_of(box) - 4)

    def _top_of(self, widget: QWidget) -> int:
        """Return how far down the step's sheet a box or a text begins."""
        return widget.mapTo(self._step_parts, QPoint()).y() + self._step_parts.y()

    def _scroll_to_work(self) -> None:
        """Scroll to the first box with something new in it, or further if its feedback would be cut off."""
        if self._follows_work and (player := self._guide.player):
            boxes = [self.task, self.ask]
            if player.record.ask.feedback:
                boxes = [self.ask]
            elif player.record.task.done:  # which has judged the prediction
                boxes.append(self.predict)
            if visible := sorted(filter(QWidget.isVisible, boxes), key=self._top_of):
                first = visible[0]
                showing_its_end = self._top_of(first) + first.height() - self._scroll.viewport().height()
                furthest = self._top_of(first.feedback if first.feedback.isVisible() else first)
                self.scroll_bar.setValue(max(self._top_of(first) - 4, min(showing_its_end, furthest)))

    def _go_to(self, index: str) -> None:
        self._guide.go_to(int(index))
        if (player := self._guide.player) and player.task_blocking(int(index)):
            self.steps.setCurrentIndex(player.index)

    def _go_on(self) -> None:
        if player := self._guide.player:
            if player.index + 1 < len(player.walkthrough.steps):
                self._guide.move(1)
            else:
                self._guide.finish()
