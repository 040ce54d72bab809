"""The builder: every setting of the experiment, the common ones in view and the rest under More."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.gui import theme
from mlpsim.gui.builder import editors
from mlpsim.gui.builder.layers import LayersEditor, OutputActivationEditor
from mlpsim.gui.builder.rows import Fold, Row
from mlpsim.gui.builder.source import CropsEditor, PresetRow, SourceEditor
from mlpsim.gui.files.open_and_save import Files
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import button, column, label, styled_frame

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
        "dropout, penalties, schedule",
        "batch_gradient shuffle momentum_form l2 weight_noise shift",
    ),
    "Stopping": ("epochs keep seed", "patience, targets", "patience target_error target_accuracy"),
}
# The settings whose declaration does not say enough for an editor.
_SPECIAL_EDITORS: dict[str, type[editors.SettingEditor]] = {
    "source": SourceEditor,
    "crops": CropsEditor,
    "hidden": LayersEditor,
    "output_activation": OutputActivationEditor,
    "versus": editors.ClassEditor,
    "batch": editors.BatchEditor,
    **dict.fromkeys(["target", "group_by"], editors.LabelEditor),
    **dict.fromkeys(["validation", "test", "images"], editors.PathEditor),
}
_LAYOUT_MILLISECONDS = 50  # rows that were just unfolded have no place to scroll to yet
_READING_SECONDS = 8
_SAME_COMMAND_SECONDS = 1  # pressing Train enters what was typed, and a complaint about that must be seen


class Builder(QScrollArea):
    wanted = Signal()  # something in it must be seen, so it should not stay folded away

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
        self._folds: list[Fold] = []
        self._in_use: frozenset[str] | None = None
        self._shows_all = False  # although only some settings are in use
        self._all_link = button("", lambda: self._set_shows_all(not self._shows_all), "link")
        self._all_link.setObjectName("show-all-settings")
        self._all_link.hide()
        about = "Shows each activation function with its slope, on the Inside tab."
        place = {"tab": "inside", "inside": "activation"}
        self._plot_link = self._link("plot-activations", "Plot the activation functions", about, place)
        about = "Shows what the scaling does to the inputs, on the Data tab."
        self._scaling_link = self._link(
            "watch-scaling", "Watch the scaling", about, {"tab": "data", "data": "scaling"}
        )
        sheet = styled_frame("sheet")
        layout = column(self._all_link, self._preset, on=sheet, spacing=4, margins=(14, 9, 4, 6))
        for title, (common, summary, rare) in SECTIONS.items():
            heading, first = label(title, "heading"), len(self.rows)
            layout.addWidget(heading)
            for key in _keys(common, title):
                layout.addWidget(self._row(key))
                self.rows[key].fill()
            if title == "Data":
                layout.addWidget(self._sizes)
                layout.addWidget(self._scaling_link)
            elif title == "Network":
                layout.addWidget(self._plot_link)
            fold = Fold(session, summary, [self._row(key) for key in _keys(rare, f"{title} more")])
            fold.toggle.clicked.connect(partial(self._scroll_to, fold))
            layout.addWidget(fold)
            self._folds.append(fold)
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
        return QSize(theme.px(298), 300)

    def refresh(self) -> None:
        session, frame, run = self._session, self._session.frame, self._session.frame.run
        # While data is on its way the editors keep what the user chose; if it fails they go back.
        waiting = session.tasks.keeps_user_waiting
        task = session.tasks.current
        state = (run.experiment, run.problem, session.preset, session.questions_asked, task, waiting)
        # A task can fail between two refreshes, and its notice is then the only sign of it.
        failed = session.notice is not None and session.notice is not self._notice
        if (state != self._shown or failed) and not waiting:
            self._show_run(run)
        if not waiting:  # only now, since a field that was just hidden has entered its text for the old frame
            for each in self.rows.values():
                if each.filled:
                    each.editor.frame = frame
        self._sizes.setText(_split_sizes(run, is_sealed=frame.test_score is None))
        if state != self._shown or failed or frame.locked != self._locked:
            self._show_locks(frame.locked)
        self._shown, self._notice, self._locked = state, session.notice, frame.locked
        self._drop_complaints(run)

    def pinnable(self) -> list[tuple[str, str, QWidget]]:
        """Return the name, the title and the widget of each row."""
        settings = [(key, each.control.label, each) for key, each in self.rows.items()]
        return [("preset", "Preset", self._preset), *settings]

    def offers(self, name: str) -> bool:
        """Return whether the row of this name applies to the run."""
        return name == "preset" or self.rows[name].applies(self._session.frame.run)

    def rows_with(self, names: Collection[str]) -> frozenset[str]:
        """Return the names of the rows that hold these controls. The layers' row holds their activations."""
        wanted = {"hidden" if name == "activation" else name for name in names}
        return frozenset(wanted & {"preset", *self.rows})

    def fill_rows(self, names: Collection[str]) -> None:
        """Make the widgets of these rows, which a closed fold has put off."""
        if empty := [self.rows[name] for name in names if name in self.rows and not self.rows[name].filled]:
            for fold in self._folds:
                fold.fill(empty)

    def fold_to(self, names: frozenset[str] | None) -> None:
        """Show only these rows, until the user asks for all. None shows them all."""
        if names != self._in_use:
            self._in_use = names
            self._set_shows_all(False)

    def reveal(self, widget: QWidget) -> list[Fold]:
        """Unfold and scroll until `widget` is in view, and return the folds that were opened."""
        if self.isHidden():
            self.wanted.emit()
        parts_in_use = [self._all_link, *map(self._row_named, self._in_use or ())]
        if self._is_reduced and not any(part.isAncestorOf(widget) for part in parts_in_use):
            self._set_shows_all(True)
        closed = [fold for fold in self._folds if fold.isAncestorOf(widget) and not fold.is_open]
        for fold in closed:
            fold.set_open(True)
        self.ensureWidgetVisible(widget)
        return closed

    @property
    def _is_reduced(self) -> bool:
        return self._in_use is not None and not self._shows_all

    def _row_named(self, name: str) -> QWidget:
        return self._preset if name == "preset" else self.rows[name]

    def _set_shows_all(self, shows_all: bool) -> None:
        self._shows_all = shows_all
        is_reduced, in_use = self._is_reduced, self._in_use or frozenset()
        self._all_link.setVisible(self._in_use is not None)
        self._all_link.setText("Show all settings" if is_reduced else "Show only what this step uses")
        self._all_link.show_icon("folded" if is_reduced else "unfolded")
        self._preset.setVisible(not is_reduced or "preset" in in_use)
        self._sizes.setVisible(not is_reduced)
        self.fill_rows(in_use)
        for key, each in self.rows.items():
            each.is_put_away = is_reduced and key not in in_use
        for fold in self._folds:
            fold.set_reduced(is_reduced)
        self._show_run(self._session.frame.run)

    def _show_run(self, run: Run) -> None:
        self._preset.refresh()
        self._plot_link.setVisible(self.rows["hidden"].applies(run) and not self._is_reduced)
        self._scaling_link.setVisible(run.experiment.scale != "none" and not self._is_reduced)
        for each in self.rows.values():
            each.show_run(run)
        for fold in self._folds:
            fold.show_run(run)
        for heading, rows in self._headings.items():
            heading.setVisible(any(each.applies(run) and not each.is_put_away for each in rows))

    def _scroll_to(self, fold: Fold, *_: object) -> None:
        """Scroll to show as much of a fold as fits, from its top."""

        def scroll() -> None:
            for part in (fold, fold.toggle):
                self.ensureWidgetVisible(part, 0, 4)

        QTimer.singleShot(_LAYOUT_MILLISECONDS, self, scroll)

    def _drop_complaints(self, run: Run) -> None:
        """Hide the complaints once training goes on, or they would seem to be about the values in use."""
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

    def _link(self, name: str, text: str, about: str, options: dict[str, str]) -> QWidget:
        """Make a link that goes to the view which explains a setting."""
        link = button(text, partial(self._session.show, options), "link", about, "right")
        link.setObjectName(name)
        return link

    def _row(self, key: str) -> Row:
        kind = _SPECIAL_EDITORS.get(key) or editors.usual_editor(key)
        self.rows[key] = Row(self._session, key, partial(kind, key, self._session, self._files))
        return self.rows[key]


def _keys(listed: str, place: str) -> list[str]:
    """Return the listed settings with those that declare this place, which come first under Stopping."""
    own = [key for key, control in Experiment.controls().items() if control.place == place]
    return [*own, *listed.split()] if place == "Stopping" else [*listed.split(), *own]


def _split_sizes(run: Run, is_sealed: bool) -> str:
    parts = run.problem.parts
    stopping = "stopping" if "selection" in parts else "validation"
    test = "test (sealed)" if is_sealed else "test"
    names = {"train": "training", "validation": stopping, "selection": "selection", "test": test}
    return " · ".join(f"{len(parts[part]):,} {name}" for part, name in names.items() if parts.get(part))
