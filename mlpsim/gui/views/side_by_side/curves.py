"""The curves of both sides in one plot."""

from PySide6.QtCore import QPointF

from mlpsim.experiment.pruning import history_with_cuts
from mlpsim.experiment.side_by_side.differences import SIDE_NAMES, have_comparable_errors, side_state
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text
from mlpsim.gui.views.drawing.plot import Legend
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.gui.views.side_by_side.sides import side_color
from mlpsim.gui.views.training.curves import ErrorView, PlottedCurve, last_epoch_shown
from mlpsim.gui.views.training.timeline import TimelineView

_SPLITS = {"train": "training", "validation": "validation"}
_LINE_HEIGHT = 14


def _curve_name(side: int, split: str) -> str:
    return f"{SIDE_NAMES[side]} {_SPLITS[split]}"


class _PairCurves(ErrorView):
    """Plots each side in its own color. Beside a validation curve, the training curve is the fainter one."""

    options = ("accuracy", "squared_error", "log_scale")
    most_legend_lines = 2
    curve_names = tuple(_curve_name(side, split) for split in _SPLITS for side in (0, 1))

    def present(self, frame: Frame) -> None:
        """Take the frame of the side that has gone further, since the timeline is as long as its run."""
        epochs = [run.state.epoch for run in frame.project.whole_runs]
        super().present(frame.of_side(epochs.index(max(epochs))))

    def prepare(self, frame: Frame) -> None:
        super().prepare(frame)
        colors = self._colors()
        self._legend: Legend = [("line", colors[name], name) for name in self._series()]

    def subject(self) -> object:
        """Return the same whichever side has gone further, so that training leaves the zoom alone."""
        runs = self.frame.project.whole_runs
        return [run.restore_points[0].state for run in runs], self._measure, self._log

    def heading(self) -> tuple[str, str]:
        title, caption = super().heading()
        if not (self._accuracy or have_comparable_errors(*(run.problem for run in self.frame.project.runs))):
            caption = "A and B have different target values"
        return title, caption

    def offers(self, option: str) -> bool:
        return self._both_classify if option == "accuracy" else super().offers(option)

    def legend(self) -> Legend:
        return self._legend

    def annotate(self, sketch: Sketch) -> None:
        """Name each side at the end of its curve, and say why it ends there if it stopped early."""
        inside, series, first_y = self.inside, self._series(), None
        if self._off_the_top and not self.zoom.is_active:
            text = f"↑ from {error_text(self._off_the_top)}"
            self.flag(sketch, inside.left() + 6, inside.top(), text, theme.colors.muted)
        for side, run in enumerate(self.frame.project.whole_runs):
            for epoch in {change.epoch for change in run.changes}:
                color = theme.faded(side_color(side), 0.5)
                self.draw_vertical_line(sketch, self.to_canvas(epoch, 0).x(), color, dashed=True)
            curve = series[_curve_name(side, "validation" if len(run.problem.validation) else "train")]
            end = self.to_canvas(curve.epochs[-1], self._height(curve.values)[-1])
            end.setY(min(max(end.y(), inside.top()), inside.bottom()))
            sketch.box(square(end, 6), side_color(side), radius=3)
            first_y = y = self._label_top(end, first_y)
            ending = "" if run.stop_reason == "epochs" else side_state(run)
            self.flag(sketch, end.x(), y, f"{SIDE_NAMES[side]} {ending}".strip(), side_color(side))
        if self.pointer is not None and inside.contains(self.pointer):
            self.draw_vertical_line(sketch, self.pointer.x(), theme.colors.border)

    def _label_top(self, end: QPointF, taken: float | None) -> float:
        """Return where the label of a curve's end goes: above it, and clear of the other side's label."""
        highest = self.inside.top() + _LINE_HEIGHT * bool(self._off_the_top)
        top = max(end.y() - _LINE_HEIGHT - 3, highest)
        if taken is None or abs(top - taken) >= _LINE_HEIGHT:
            return top
        has_room_below = taken + 2 * _LINE_HEIGHT <= self.inside.bottom()
        if taken - _LINE_HEIGHT < highest or (top > taken and has_room_below):
            return taken + _LINE_HEIGHT
        return taken - _LINE_HEIGHT

    @property
    def _both_classify(self) -> bool:
        return all(run.problem.coding.classes for run in self.frame.project.runs)

    @property
    def _accuracy(self) -> bool:
        return self.frame.display.accuracy and self._both_classify

    @property
    def _shows_rate(self) -> bool:
        return False

    def _last_epoch(self) -> int:
        return max(map(last_epoch_shown, self.frame.project.whole_runs))

    def _series(self) -> dict[str, PlottedCurve]:
        measure, series = self._measure, {}
        for side, run in enumerate(self.frame.project.whole_runs):
            history = history_with_cuts(run)
            for split in _SPLITS:
                if len(run.problem.parts[split]):
                    values = history.curve(f"{split}_{measure}")
                    series[_curve_name(side, split)] = PlottedCurve(history.epochs, values)
        return series

    def _colors(self) -> dict[str, str]:
        colors = {}
        for side, run in enumerate(self.frame.project.runs):
            full = side_color(side)
            faint = theme.flattened(theme.faded(full, theme.colors.ghost_opacity))
            colors[_curve_name(side, "validation")] = full
            colors[_curve_name(side, "train")] = faint if len(run.problem.validation) else full
        return colors


class PairErrorView(TimelineView, _PairCurves):
    """The curves of both sides as a timeline, which rewinds both."""
