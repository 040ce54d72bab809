"""The builder: every setting of the experiment, the common ones in view and the rest under More."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.gui import theme
from mlpsim.gui.builder.editors import ChoiceEditor, Editor, editor_for
from mlpsim.gui.builder.layers import ActivationChooser, LayersEditor
from mlpsim.gui.builder.rows import Fold, Row
from mlpsim.gui.builder.source import CropsEditor, PresetRow, SourceEditor
from mlpsim.gui.files.open_and_save import Files
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import column, frame, label

# Each section's common settings, a summary of the others, and those others.
SECTIONS = {
    "Data": (
        "source target",
        "size, split, scaling",
        "versus task size fit crops color pixels ignore categorical numeric use shape separator decimal "
        "header encoding sheet examples data_noise split group_by validation test images "
        "scale components data_seed",
    ),
    "Network": (
        "method hidden",
        "outputs, targets, first weights",
        "output_activation error targets output_per_class first_weights weight_range",
    ),
    "Learning": (
        "rule rate momentum decay noise batch",
        "order, penalty, other noise",
        "batch_gradient shuffle momentum_form l2 weight_noise shift",
    ),
    "Stopping": ("epochs keep seed", "patience, targets", "patience target_error target_accuracy"),
}
_LAYOUT_MILLISECONDS = 50  # rows that were just unfolded have no place to scroll to yet
_READING_SECONDS = 8
_SAME_COMMAND_SECONDS = 1  # pressing Train enters what was typed, and a complaint about that must be seen


class Builder(QScrollArea):
    def __init__(self, session: Session, files: Files) -> None:
        super().__init__()
        self.setObjectName("builder")
        self._session, self._files = session, files
        self._shown: tuple[object, ...] = ()
        self._locked: frozenset[str] = frozenset()
        self._notice = session.notice
        self._preset, self._sizes = PresetRow(session), label(role="muted", wrap=True)
        self._progress = (False, 0)  # whether it was training, and how far it had come
        self._headings: dict[QWidget, list[Row]] = {}
        self.rows: dict[str, Row] = {}
        sheet = frame("sheet")
        layout = column(self._preset, on=sheet, spacing=4)
        layout.setContentsMargins(14, 9, 4, 6)
        for title, (common, summary, rare) in SECTIONS.items():
            layout.addSpacing(5)
            heading, first = label(title, "heading"), len(self.rows)
            layout.addWidget(heading)
            for key in _keys(common, title):
                layout.addWidget(self._row(key))
                self.rows[key].fill()
            if title == "Data":
                layout.addWidget(self._sizes)
            fold = Fold(session, summary, [self._row(key) for key in _keys(rare, f"{title} more")])
            fold.toggle.clicked.connect(partial(self._scroll_to, fold))
            layout.addWidget(fold)
            self._headings[heading] = list(self.rows.values())[first:]
        layout.addStretch(1)
        sheet.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWidget(sheet)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Its room is kept, or the bar would narrow the rows until they wrap and so need it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(280) + 18, 300)

    def refresh(self) -> None:
        session, run = self._session, self._session.frame.run
        # While data is on its way the editors keep what the user chose; if it fails they go back.
        busy = session.tasks.current, session.tasks.keeps_user_waiting
        state = (run.experiment, run.problem, session.preset, session.questions_asked, *busy)
        # A task can fail between two refreshes, and its notice is then the only sign of it.
        failed = session.notice is not None and session.notice is not self._notice
        if (state != self._shown or failed) and not (session.tasks.keeps_user_waiting):
            self._preset.show_run(run)
            for each in self.rows.values():
                each.show_run(run)
            for fold in self.findChildren(Fold):
                fold.show_run(run)
            for heading, rows in self._headings.items():
                heading.setVisible(any(each.applies(run) for each in rows))
        self._sizes.setText(_split_sizes(run, is_sealed=session.workspace.test_score is None))
        if state != self._shown or failed or session.workspace.locked != self._locked:
            self._show_locks(session.workspace.locked)
        self._shown, self._notice, self._locked = state, session.notice, session.workspace.locked
        self._drop_complaints(run)

    def reveal(self, widget: QWidget) -> list[Fold]:
        """Unfolds and scrolls until `widget` is in view. Returns the folds that it opened."""
        closed = [fold for fold in self.findChildren(Fold) if fold.isAncestorOf(widget) and not fold.is_open]
        for fold in closed:
            fold.set_open(True)
        self.ensureWidgetVisible(widget)
        return closed

    def _scroll_to(self, fold: Fold, *_: object) -> None:
        """As much of it as fits, from its top."""

        def scroll() -> None:
            for part in (fold, fold.toggle):
                self.ensureWidgetVisible(part, 0, 4)

        QTimer.singleShot(_LAYOUT_MILLISECONDS, self, scroll)

    def _drop_complaints(self, run: Run) -> None:
        """Training goes on with the old value, so a complaint would seem to be about that."""
        (was_running, presented), running = self._progress, self._session.trainer.running
        self._progress = running, run.presented
        if running or run.presented > presented:
            for each in self.rows.values():
                each.drop_complaint(_READING_SECONDS if was_running else _SAME_COMMAND_SECONDS)

    def _show_locks(self, locked: frozenset[str]) -> None:
        self._preset.setEnabled(not locked & self.rows.keys())
        for key, each in self.rows.items():
            if each.filled and isinstance(each.editor, LayersEditor):
                each.editor.show_locks(locked)
            else:
                each.setEnabled(key not in locked)

    def _row(self, key: str) -> Row:
        self.rows[key] = Row(self._session, key, partial(self._editor, key), titled=key != "hidden")
        return self.rows[key]

    def _editor(self, key: str) -> Editor:
        if key == "hidden":
            return LayersEditor()
        if key == "source":
            return SourceEditor(self._session, self._files)
        if key == "crops":
            return CropsEditor(self._session, self._files)
        if key == "output_activation":
            return ChoiceEditor(key, ActivationChooser())
        return editor_for(key, self._files)


def _keys(listed: str, place: str) -> list[str]:
    """A method's own settings say where they go. Under Stopping they come first."""
    own = [key for key, control in Experiment.controls().items() if control.place == place]
    return [*own, *listed.split()] if place == "Stopping" else [*listed.split(), *own]


def _split_sizes(run: Run, is_sealed: bool) -> str:
    parts = run.problem.parts
    stopping = "stopping" if "selection" in parts else "validation"
    test = "test (sealed)" if is_sealed else "test"
    names = {"train": "training", "validation": stopping, "selection": "selection", "test": test}
    return " · ".join(f"{len(parts[part]):,} {name}" for part, name in names.items() if parts.get(part))
