"""The network's inputs by name, gathered into the table columns that they were made from."""

from bisect import bisect
from typing import NamedTuple

from PySide6.QtCore import QRectF

from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, shortened
from mlpsim.gui.views.examples.fields import input_fields

LEAST_PITCH = 8.5  # of lines of text


class InputGroup(NamedTuple):
    name: str
    inputs: range
    value: str  # in the selected example, as the table has it


def input_groups(frame: Frame) -> list[InputGroup]:
    problem = frame.problem
    if problem.scaling.axes is not None or problem.dataset.image_size:
        names = frame.evaluation.model.source_names(0)
        return [InputGroup(name, range(i, i + 1), "") for i, name in enumerate(names)]
    fields, groups, start = input_fields(problem), [], 0
    widths = [column.width for column in problem.dataset.schema if column.width] or [1] * len(fields)
    for field, width in zip(fields, widths, strict=True):
        groups.append(InputGroup(field.name, range(start, start + width), field.text(frame.example)))
        start += width
    return groups


def draw_input_names(sketch: Sketch, frame: Frame, room: QRectF, highlight_category: bool = False) -> None:
    """Write every input's name down `room`, or the columns' names where those would overlap."""
    names, groups = frame.evaluation.model.source_names(0), input_groups(frame)
    pitch = room.height() / len(names)
    size = 9 + bisect((11, 14), pitch)
    if pitch >= LEAST_PITCH:
        categories = [group.inputs for group in groups if highlight_category and len(group.inputs) > 1]
        active = {i for inputs in categories for i in inputs if frame.values[0][i] > 0.99}
        lines = [(i + 0.5, name, i in active) for i, name in enumerate(names)]
    elif len(groups) == 1:  # a sequence, whose inputs tell their place
        lines = [(i + 0.5, name, False) for i, name in enumerate(names)]
    else:
        lines = [((group.inputs.start + group.inputs.stop) / 2, group.name, False) for group in groups]
    free = 3.0  # a name any higher would be cut off
    for place, name, strong in lines:
        if place * pitch >= free:
            line = QRectF(room.left(), room.top() + place * pitch - 7, room.width(), 14)
            color = theme.colors.text if strong else theme.colors.muted
            sketch.text(line, shortened(name, room.width(), size), RIGHT, color, size)
            free = place * pitch + LEAST_PITCH - 1e-6
