"""Where the step-by-step diagram puts things. A layer that is too large shows some of its units."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.gui.views.drawing.sketch import square, text_width

_UNIT_PITCH, _INPUT_PITCH, _CIRCLE = 52, 30, 34


class DiagramLayout(NamedTuple):
    cells: dict[int, QRectF]  # by place among the inputs and units
    photo: QRectF | None  # it stands for the inputs, of which only the selected pixel has a cell
    left_out: list[tuple[QRectF, int]]  # where to say how many units of a layer are not shown
    gap: float  # from one column to the next


def lay_out(current: CurrentStage, area: QRectF) -> DiagramLayout:
    network, problem, at = current.network, current.run.problem, current.weight
    size = problem.dataset.image_size if problem.scaling.axes is None else None
    source = network.layers[at.layer].first_source + at.source
    wanted = [current.trace.place(*current.unit), current.trace.place(at.layer, at.unit)]
    if at.source < network.layers[at.layer].fan_in:
        wanted.append(source)
    wanted.append(network.places[-1].start + int(np.argmax(current.trace.targets)))
    room, cells, left_out, photo = area.adjusted(0, 2, 0, -20), {}, [], None
    columns = [range(units.start, units.stop) for units in network.places]
    if size:
        width = min(0.26 * area.width(), 128, room.height() * size[0] / size[1])
        photo = QRectF(2, 0, width, width * size[1] / size[0])
        photo.moveTop(room.center().y() - photo.height() / 2)
        rows, across = problem.dataset.input_grid
        pixel = source if source in wanted and source < network.inputs else rows // 2 * across + across // 2
        row, column = divmod(pixel // problem.dataset.channels, size[0])
        middle = photo.topLeft() + QPointF(column + 0.5, row + 0.5) * (width / size[0])
        cells[pixel], left = square(middle, max(width / size[0], 5)), photo.right() - _CIRCLE / 2
    else:
        columns.insert(0, range(network.inputs))
        names = current.evaluation.model.scaled_names[:40]
        left = min(max(map(text_width, names)), 0.2 * area.width()) + 7 + _CIRCLE / 2
    gap = (area.width() - 84 - left) / len(network.layers)
    for index, places in enumerate(columns, start=bool(size)):
        least, height = _UNIT_PITCH if index else _INPUT_PITCH, room.height()
        if len(places) * least > height:
            height -= 14
        own = [place for place in wanted if place in places]
        shown = sorted(list(dict.fromkeys([*own, *places[:40]]))[: max(int(height // least), 1)])
        pitch, x = min(height / len(shown), 130), left + index * gap
        side = max(min(_CIRCLE, pitch - 2, 0.8 * gap), 3)
        top = room.top() + (height - pitch * (len(shown) - 1)) / 2 - 7
        for row, place in enumerate(shown):
            cells[place] = square(QPointF(x, top + row * pitch + 7 * (not index and len(shown) > 3)), side)
        if len(shown) < len(places):
            left_out.append((QRectF(x - 45, room.bottom() - 12, 90, 14), len(places) - len(shown)))
    return DiagramLayout(cells, photo, left_out, gap)
