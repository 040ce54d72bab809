"""The network's inputs by name, gathered into the table columns that they were made from."""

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
        return [
            InputGroup(name, range(i, i + 1), "")
            for i, name in enumerate(frame.evaluation.model.source_names(0))
        ]
    fields, groups, start = input_fields(problem), [], 0
    widths = [column.width for column in problem.dataset.schema if column.width] or [1] * len(fields)
    for field, width in zip(fields, widths, strict=True):
        groups.append(InputGroup(field.name, range(start, start + width), field.text(frame.example)))
        start += width
    return groups


def draw_input_names(sketch: Sketch, frame: Frame, room: QRectF, marked: bool = False) -> None:
    """Down `room`: every input's name, or where those would overlap, the columns' names.

    With `marked`, the category that the selected example has stands out.
    """
    names, groups = frame.evaluation.model.source_names(0), input_groups(frame)
    pitch = room.height() / len(names)
    size = 11 if pitch >= 14 else 10 if pitch >= 11 else 9
    if pitch >= LEAST_PITCH:
        hot = {
            i for group in groups if len(group.inputs) > 1 for i in group.inputs if frame.values[0][i] > 0.99
        }
        lines = [(i + 0.5, name, marked and i in hot) for i, name in enumerate(names)]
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
