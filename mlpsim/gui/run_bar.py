"""The run controls and figures along the top."""

import math
import re

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolTip, QWidget

from mlpsim.data.words import counted
from mlpsim.experiment import pace
from mlpsim.experiment.rewinding import kept_epoch
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui import theme
from mlpsim.gui.editor import Command
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, percent
from mlpsim.gui.session import Session
from mlpsim.gui.views.drawing.sketch import text_width
from mlpsim.gui.widgets import STRETCH, Button, ElidedLabel, Slider, button, column, label, named, row, tip

_GAP, _SPACING = 22, 8
_ERROR_EXAMPLES = {
    "Training": "that the network learns from",
    "Validation": "that are held back from learning",
}
_ABOUT = {  # the tooltips, by object name
    "train": "Starts or pauses learning (F5).",
    "step": "Trains for one epoch, or at the lowest speeds on one example (F6).",
    "restart": "Goes back to the same first weights, so that two runs can be compared fairly (Shift+F5).",
    "new-weights": "Starts again from other random first weights.",
    "to-end": "Shows the run as it is now, at its last epoch (Ctrl+End).",
    "reveal": "Shows the test score. Look only once, at the end: if you choose settings by this score, "
    "it becomes too good. Each look is counted.",
    "walkthroughs": "Guided lessons that set up experiments and check your work.",
    "speed": "How fast training runs, from one example at a time to full speed. It never changes the result.",
    "epoch": "Passes through the training examples so far, and in all.",
    "training-error": f"The error on the examples {_ERROR_EXAMPLES['Training']}.",
    "validation-error": f"The error on the examples {_ERROR_EXAMPLES['Validation']}.",
    "accuracy-figure": "The share of right answers. For numbers, it is the typical size of a mistake.",
    "test-figure": "The score of the kept weights on examples that are used for no training or choice.",
}


class Readout(QWidget):
    """A number under its name. Its width ignores the number's, so that the bar keeps still."""

    def __init__(self, name: str) -> None:
        super().__init__()
        named(self, name, about=_ABOUT[name])
        self.title, self.value = ElidedLabel("small", most_lines=1), ElidedLabel("figure", most_lines=1)
        self.lines = column(self.title, self.value, on=self, spacing=0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._widest = ("", "")

    @property
    def needed_width(self) -> int:
        title, value = self._widest
        return int(max(text_width(title, theme.px(11)), text_width(value, theme.px(17), True))) + theme.px(2)

    def show_figure(self, title: str, value: str, widest: tuple[str, str] | None = None) -> None:
        """Show a figure, and keep room for the `widest` title and value that the run may bring."""
        self._widest = widest or (title, "0.000000")
        self.title.setText(title)
        self.value.setText(value)
        self.value.setAccessibleName(f"{title} {value}")


class RunBar(QFrame):
    walkthroughs_clicked = Signal(QPoint)  # where on the screen the menu's top right corner belongs

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("run-bar")
        self._session = session
        self._buttons = {
            "train": button("Train", lambda: session.attempt(session.train_or_pause), "primary"),
            "step": button("Step", lambda: session.attempt(session.step)),
            "restart": self._command("Restart", Workspace.restart),
            "new-weights": self._command("New weights", Workspace.new_weights),
        }
        self._to_end = self._command("Back to the end", lambda workspace: workspace.rewind(None))
        self._reveal = self._command("Reveal", Workspace.look_at_test, "chip")
        self._walkthroughs = button("Walkthroughs", self._ask_for_walkthroughs)
        others = {"to-end": self._to_end, "reveal": self._reveal, "walkthroughs": self._walkthroughs}
        for name, each in (self._buttons | others).items():
            named(each, name, about=_ABOUT[name])
        self._speed = named(Slider(pace.FLAT_OUT), "speed", "Speed", _ABOUT["speed"])
        self._speed.setValue(session.trainer.speed)
        self._speed.valueChanged.connect(self._set_speed)

        self._epoch = Readout("epoch")
        self._training, self._validation = Readout("training-error"), Readout("validation-error")
        self._accuracy, self._test = Readout("accuracy-figure"), Readout("test-figure")
        self._test.value.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._test.lines.addLayout(row(self._reveal, STRETCH))

        self._controls, self._scores, self._commands, self._pacing = (QWidget() for _ in range(4))
        row(*self._buttons.values(), on=self._commands, spacing=_SPACING)
        row(label("Speed", "muted"), self._speed, on=self._pacing, spacing=_SPACING).insertSpacing(0, 10)
        row(self._commands, self._pacing, self._to_end, on=self._controls, spacing=_SPACING)
        self._to_end.hide()
        self._figures = (self._epoch, self._training, self._validation, self._accuracy, self._test)
        self._score_row = row(*self._figures, on=self._scores, spacing=_SPACING)
        self._grid = QGridLayout(self)
        self._grid.addWidget(self._controls, 0, 0)
        self._grid.addWidget(self._scores, 0, 1)
        self._grid.addWidget(self._walkthroughs, 0, 2, Qt.AlignmentFlag.AlignRight)
        self._grid.setColumnStretch(1, 1)
        self._wrapped = False
        self._elsewhere = label("The controls of your own network are on the other tabs.", "muted")
        self._grid.addWidget(self._elsewhere, 0, 0, 1, 2)
        self._elsewhere.hide()
        for part in (self._controls, self._scores):  # so that the tabs stay where they are
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)

    def refresh(self) -> None:
        frame = self._session.frame
        self._refresh_buttons(frame)
        self._refresh_epoch(frame)
        self._refresh_scores(frame)
        self._refresh_test(frame)
        self._arrange()

    def show_network(self, is_shown: bool) -> None:
        """Show the network's controls and figures, or put them away while a tab plays something else."""
        self._controls.setVisible(is_shown)
        self._scores.setVisible(is_shown)
        self._elsewhere.setVisible(not is_shown)

    def pinnable(self) -> list[tuple[str, str, QWidget]]:
        """Return the name, the title and the widget of each control that a lecture can show."""
        return [
            *((name, each.text(), each) for name, each in self._buttons.items()),
            ("speed", "Speed", self._speed),
            ("to-end", self._to_end.text(), self._to_end),
            ("epoch", "Epoch", self._epoch),
            ("training-error", "Training error", self._training),
            ("validation-error", "Validation error", self._validation),
            ("accuracy-figure", "Accuracy or RMSE", self._accuracy),
            ("test-figure", "Test score", self._test),
        ]

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):  # a change of zoom is the latter
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        """Put the figures on a row of their own if they do not fit beside the buttons."""
        gap, spacing = theme.px(_GAP), theme.px(_SPACING)
        if self._grid.horizontalSpacing() != gap:
            self._grid.setContentsMargins(*map(theme.px, (12, 7, 12, 7)))
            self._grid.setHorizontalSpacing(gap)
            self._grid.setVerticalSpacing(theme.px(3))
        widths = [figure.needed_width for figure in self._figures]
        for place, width in enumerate(widths):
            self._score_row.setStretch(place, width)
        fixed = sum(each.sizeHint().width() for each in (self._commands, self._pacing, self._walkthroughs))
        room = self.width() - fixed - spacing - 2 * gap - theme.px(24)
        needed = sum(widths) + spacing * (len(widths) - 1)  # the gaps leave room for a walkthrough's rings
        wrapped = needed > room
        # The button displaces the slider rather than the figures, or the curve would jump under a drag.
        back = self._session.frame.project.is_rewound
        spare = room if wrapped else room - needed
        crowded = self._to_end.sizeHint().width() + spacing > spare
        self._pacing.setVisible(self.isHidden() or not (back and crowded))
        self._walkthroughs.setVisible(room + gap >= 0)  # the menu bar has them too
        self._to_end.setVisible(back)
        if wrapped != self._wrapped:
            self._wrapped = wrapped
            self._grid.removeWidget(self._scores)
            self._grid.addWidget(self._scores, *((1, 0, 1, 3) if wrapped else (0, 1, 1, 1)))
            self._grid.activate()  # or the window would be painted once with the bar at its old height

    def _command(self, text: str, command: Command, role: str = "") -> Button:
        return button(text, lambda: self._session.edit(self._session.frame, command), role)

    def _ask_for_walkthroughs(self) -> None:
        corner = self._walkthroughs.rect().bottomRight() + QPoint(0, 3)
        self.walkthroughs_clicked.emit(self._walkthroughs.mapToGlobal(corner))

    def _refresh_buttons(self, frame: Frame) -> None:
        locked = frame.locked | {"new-weights"} if "seed" in frame.locked else frame.locked
        for name, each in {**self._buttons, "reveal": self._reveal}.items():
            each.setEnabled(name not in locked)
        text = "Train"
        if self._session.trainer.running:
            text = "Pause"
        elif self._session.has_ended:
            text = "Train more" if self._session.can_train_more else "Train again"
        self._buttons["train"].setText(text)

    def _refresh_epoch(self, frame: Frame) -> None:
        run, trainer, title = frame.run, self._session.trainer, "Epoch"
        if frame.evaluation.best:
            title = "Best epoch"
        elif run.state.position and (not trainer.running or pace.goes_by_example(trainer.speed, run)):
            title += f", example {run.state.position:,}"  # any faster, it would only flicker
        value, epochs = f"{frame.evaluation.checkpoint.epoch:,}", f"{run.expected_epochs:,}"
        if not run.method.grows:
            value += f" / {epochs}"
        zeros = re.sub(r"\d", "0", epochs)
        widest = f"Epoch, example {len(run.problem.train):,}", f"{zeros} / {zeros}"
        self._epoch.show_figure(title, value, widest)

    def _refresh_scores(self, frame: Frame) -> None:
        scores = frame.evaluation.checkpoint.scores
        shown = frame.shown_error
        errors = shown.of(frame.evaluation.checkpoint, frame.run)
        for readout, split, value in zip(
            (self._training, self._validation), _ERROR_EXAMPLES, errors, strict=True
        ):
            readout.show_figure(f"{split} {shown.short_name}", error_text(value))
            about = (
                f"The {shown.name}, the mean of {shown.formula} over the examples {_ERROR_EXAMPLES[split]}."
            )
            readout.setToolTip(tip(f"{about} t is a target, and y an output."))
        split, error, accuracy = "Training", scores.train_error, scores.train_accuracy
        if len(frame.problem.validation):
            split, error, accuracy = "Validation", scores.validation_error, scores.validation_accuracy
        if frame.problem.coding.classes:
            self._accuracy.show_figure(f"{split} accuracy", percent(accuracy))
        else:
            rmse = math.sqrt(2 * error / frame.run.state.network.sizes[-1])
            self._accuracy.show_figure(f"{split} RMSE", error_text(rmse))

    def _refresh_test(self, frame: Frame) -> None:
        run, score, looks = frame.run, frame.test_score, frame.project.test_looks
        sealed = len(frame.problem.parts["test"]) > 0 and score is None
        value = "–"
        if score:
            value = error_text(score.rmse) if score.accuracy is None else percent(score.accuracy)
        # The other figures are of the weights on display. This one says when it is of other weights.
        epoch = kept_epoch(run)
        if score and run.state.position and not run.keeps_best:
            title = f"Test at example {run.state.position:,}"
        elif frame.project.future or (score and epoch != frame.evaluation.checkpoint.epoch):
            title = f"Test at epoch {epoch:,}"
        else:
            title = "Test accuracy" if frame.problem.coding.classes else "Test RMSE"
        count = f", {counted(looks, 'look')}" if looks else ""
        longest = max(title, f"Test at epoch {run.expected_epochs:,}", key=len)
        self._test.show_figure(title + count, value, (longest + count, "0.000000"))
        self._test.value.setVisible(not sealed)
        self._reveal.setVisible(sealed)
        self._reveal.setToolTip(tip(f"Scores the weights of epoch {epoch:,}. {_ABOUT['reveal']}"))

    def _set_speed(self, speed: int) -> None:
        self._session.trainer.speed = speed
        if self._speed.isSliderDown():
            QToolTip.showText(QCursor.pos(), pace.describe(speed, self._session.frame.run), self._speed)
