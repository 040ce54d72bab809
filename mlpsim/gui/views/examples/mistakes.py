"""The mistakes counted for each value of a label or column."""

from functools import partial

from PySide6.QtCore import QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.examples.filter import ExampleFilter
from mlpsim.experiment.examples.mistakes import Grouping, MistakeGroup, break_down, grouping_by
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, percent
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.listing import LINE_HEIGHT
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width

_PADDING = 5


class MistakesView(Gallery):
    """Each line has a value, its count of examples and its error, over a bar as long as that error."""

    options = ("break_down_by",)
    header_height = line_height = LINE_HEIGHT
    grouping: Grouping
    groups: list[MistakeGroup]

    def prepare(self, frame: Frame) -> None:
        grouping = grouping_by(frame.problem, frame.display.break_down_by)
        if grouping is not getattr(self, "grouping", None):
            self.bar.setValue(0)
        self.grouping, self.groups = grouping, break_down(frame.evaluation, grouping)

    def heading(self) -> tuple[str, str]:
        return "Mistakes" if self._has_classes else "Misses", "worst first; click a line to list its examples"

    def count(self) -> int:
        return len(self.groups)

    def draw_header(self, sketch: Sketch, rect: QRectF) -> None:
        count, error = ("wrong", "rate") if self._has_classes else ("examples", "RMSE")
        self._write_line(sketch, rect, self.grouping.name, count, error, theme.colors.muted)
        sketch.underline(rect)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        group, worst = self.groups[index], self.groups[0]
        if 0 < group.error < float("inf"):
            bar = rect.adjusted(1, 2, -1, -2)
            bar.setWidth(bar.width() * group.error / worst.error)
            sketch.box(bar, theme.faded(theme.colors.wrong, 0.16), radius=2)
        if self._has_classes:
            count, error = f"{group.mistakes:,} of {group.examples:,}", percent(group.error)
        else:
            count, error = f"{group.examples:,}", error_text(group.error)
        name = self.grouping.values[group.value]
        self._write_line(sketch, rect, name, count, error, theme.colors.text)
        if self._is_filtered_to(group):
            sketch.ring(rect.adjusted(3, 3, -3, -3))
        self.spots.append(Spot(name, rect, self._about(name, group), partial(self._select, group)))

    def escape(self) -> bool:
        return self.frame.example_filter is not None and self.filter_examples(None)

    @property
    def _has_classes(self) -> bool:
        return bool(self.frame.problem.coding.classes)

    def _write_line(
        self, sketch: Sketch, rect: QRectF, value: str, count: str, error: str, color: str
    ) -> None:
        error_width = text_width("100.0%" if self._has_classes else "0.00000") + 2 * _PADDING
        rect = rect.adjusted(_PADDING, 0, -_PADDING, 0)
        sketch.text(rect, error, RIGHT, color)
        rect.adjust(0, 0, -error_width, 0)
        sketch.text(rect, count, RIGHT, color)
        rect.adjust(0, 0, -text_width(count) - _PADDING, 0)
        sketch.text(rect, shortened(value, rect.width()), LEFT, color)

    def _about(self, value: str, group: MistakeGroup) -> str:
        examples = counted(group.examples, "example")
        if not self._has_classes:
            return f"{self.grouping.name}: {value}\nRMSE {error_text(group.error)} over {examples}"
        return (
            f"{self.grouping.name}: {value}\n{group.mistakes:,} of {examples} wrong: {percent(group.error)}, "
            f"against {percent(float(self.frame.evaluation.wrong.mean()))} of all"
        )

    def _is_filtered_to(self, group: MistakeGroup) -> bool:
        chosen = self.frame.example_filter
        return chosen is not None and chosen.group == (self.grouping.name, group.value)

    def _select(self, group: MistakeGroup) -> None:
        """List the examples of this group, or all examples if those are listed already."""
        chosen = ExampleFilter.of_group(self.frame.problem, self.grouping, group.value)
        self.filter_examples(None if self._is_filtered_to(group) else chosen)
