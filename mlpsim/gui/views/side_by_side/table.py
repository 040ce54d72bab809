"""The table of what differs between the sides: their settings, and their figures at this moment."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF

from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.shown_error import ShownError
from mlpsim.experiment.side_by_side import differences
from mlpsim.experiment.side_by_side.differences import SIDE_NAMES, UNUSED
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, percent
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width, wrapped
from mlpsim.gui.views.side_by_side.sides import side_color
from mlpsim.network.network import Network

_LEADING_SETTINGS = 2  # any more come after the figures, which must stay in sight
_NOTE_LINE = 14


class TableRow(NamedTuple):
    label: str
    values: tuple[str, ...]
    about: str
    is_setting: bool = False
    short_label: str = ""  # these two are for a narrow view
    short_values: tuple[str, ...] = ()


def _weight_count(network: Network) -> int:
    return sum(
        layer.weights.size if layer.exists is None else int(layer.exists.sum()) for layer in network.layers
    )


def _figure_rows(sides: list[Evaluation], shown: ShownError) -> list[TableRow]:
    """Return the figures of the weights on display, less those that neither side has."""
    scores = [side.checkpoint.scores for side in sides]
    errors = [shown.of(side.checkpoint, side.run) for side in sides]
    split = "validation" if any(len(side.run.problem.validation) for side in sides) else "train"
    accuracy_label = "Validation accuracy" if split == "validation" else "Training accuracy"
    rows = [
        TableRow(
            "Best epoch" if all(side.best for side in sides) else "Epoch",
            tuple(f"{side.checkpoint.epoch:,}" for side in sides),
            "The epoch of the weights on display.",
        ),
        TableRow(
            f"Training {shown.short_name}",
            tuple(error_text(training) for training, _ in errors),
            f"The {shown.name} on the examples that the network learns from.",
            short_label="Train. error",
        ),
        TableRow(
            f"Validation {shown.short_name}",
            tuple(error_text(validation) for _, validation in errors),
            f"The {shown.name} on the examples that are held back from learning.",
            short_label="Valid. error",
        ),
        TableRow(
            accuracy_label,
            tuple(percent(getattr(each, f"{split}_accuracy")) for each in scores),
            "The share of right answers.",
            short_label="Accuracy",
        ),
        TableRow(
            "Weights",
            tuple(f"{_weight_count(side.network):,}" for side in sides),
            "The size of the network, biases included.",
        ),
    ]
    return [row for row in rows if set(row.values) != {UNUSED}]


class PairTableView(Gallery):
    header_height = 18
    line_height = 19
    _compared: object = None

    def prepare(self, frame: Frame) -> None:
        first, second = frame.project.runs
        compared = frame.revision, first.experiment, second.experiment
        if compared != self._compared:  # training changes none of these, and comparing the data takes time
            self._compared, controls = compared, Experiment.controls()
            self._settings = [
                TableRow(
                    label,
                    values,
                    controls[key].help,
                    is_setting=True,
                    short_values=(first.experiment.text(key), second.experiment.text(key)),
                )
                for key, label, values in differences.setting_differences(first, second)
            ]
            self.caution = differences.data_difference(first.problem, second.problem)
            self.note = (
                self.caution or f"Same examples and split. {differences.first_weights_text(first, second)}"
            )
        figures = _figure_rows([frame.of_side(side).evaluation for side in (0, 1)], frame.shown_error)
        self.rows = [*self._settings[:_LEADING_SETTINGS], *figures, *self._settings[_LEADING_SETTINGS:]]

    @property
    def banner_height(self) -> int:  # type: ignore[override]
        return _NOTE_LINE * len(self._note_lines()) + 3

    def heading(self) -> tuple[str, str]:
        count = len(self._settings)
        if count > _LEADING_SETTINGS:
            return "Differences", f"in {count} settings"
        return "Differences", "" if count else "the same settings"

    def count(self) -> int:
        return len(self.rows)

    def draw(self, sketch: Sketch) -> None:
        color = theme.colors.wrong if self.caution else theme.colors.muted
        for place, line in enumerate(self._note_lines()):
            sketch.text(QRectF(0, place * _NOTE_LINE, self.area.width(), _NOTE_LINE), line, LEFT, color)
        super().draw(sketch)

    def draw_header(self, sketch: Sketch, rect: QRectF) -> None:
        sketch.underline(rect)
        for side, cell in enumerate(self._value_cells(rect)):
            sketch.text(cell, SIDE_NAMES[side], RIGHT, side_color(side), 12, bold=True)
            about = f"Show the settings of {SIDE_NAMES[side]} in the builder."
            self.spots.append(Spot(SIDE_NAMES[side], cell, about, partial(self._open_side, side)))

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        row, colors, cells = self.rows[index], theme.colors, self._value_cells(rect)
        if row.is_setting:
            sketch.box(rect.adjusted(0, 1, 0, -1), colors.tint, radius=3)
        room, label = QRectF(rect.topLeft(), cells[0].bottomLeft()).adjusted(4, 0, 0, 0), row.label
        if text_width(label, 12) > room.width():
            label = row.short_label or label
        sketch.text(room, label, LEFT, colors.text if row.is_setting else colors.muted, 12)
        texts = row.values
        if UNUSED not in texts and any(text_width(text, 12) > cells[0].width() - 6 for text in texts):
            texts = row.short_values or texts
        for cell, value in zip(cells, texts, strict=True):
            sketch.text(cell, value, RIGHT, colors.text, 12)
        values = [f"{name}: {value}" for name, value in zip(SIDE_NAMES, row.values, strict=True)]
        self.spots.append(Spot(row.label, rect, "\n".join([row.label, *values, row.about])))

    def _open_side(self, side: int) -> None:
        self.edit(lambda workspace: workspace.open_side(side))

    def _note_lines(self) -> list[str]:
        return wrapped(self.note, self.area.width() - 10)

    def _value_cells(self, rect: QRectF) -> list[QRectF]:
        """Return where the values of A and B go in a line. Their width ignores the changing figures."""
        longest = max((text_width(value, 12) for row in self._settings for value in row.values), default=0)
        width = min(max(longest, text_width("0.000000", 12)) + 8, rect.width() * 0.3)
        return [
            QRectF(rect.right() - 4 - (2 - side) * width, rect.top(), width, rect.height()) for side in (0, 1)
        ]
