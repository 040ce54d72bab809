"""A class has one color, in the Output map and in the output units' tiles."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from mlpsim.experiment.unit_pictures import InputPlane
from mlpsim.gui import theme
from mlpsim.gui.views.cascade.columns import columns_of
from mlpsim.gui.views.drawing.class_colors import answer_colors
from mlpsim.gui.views.network.tiles import unit_tiles


def output_tiles_of(frame):
    if frame.run.method.grows:
        return columns_of(frame)[-1].tiles
    return unit_tiles(frame)[-1]


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("xor", {}),
        (None, {"source": "moons", "examples": 60, "epochs": 100}),
        (None, {"source": "moons", "examples": 60, "method": "cascade", "max_units": 1}),
    ],
)
def test_where_a_class_wins_clearly_its_output_has_the_color_of_the_map(viewer, preset, settings):
    viewer.start(preset, **settings)
    viewer.train()
    frame = viewer.card("output").frame
    coding, tiles = frame.problem.coding, output_tiles_of(frame)
    steps = tiles.values.shape[1]
    outputs = frame.evaluation.model.outputs(
        InputPlane.around(frame.problem.dataset).grid(steps).reshape(-1, 2)
    )
    on_map = answer_colors(outputs, coding)
    for answer in range(len(coding.classes)):
        unit = answer if outputs.shape[1] > 1 else 0
        is_low = outputs.shape[1] == 1 and answer == 0
        place = int(np.argmin(outputs[:, unit]) if is_low else np.argmax(outputs[:, unit]))
        in_tile = tiles._sheet.pixelColor(place % steps, unit * steps + place // steps)
        for color in (in_tile, QColor(*on_map[place].tolist())):
            assert color.hue() == pytest.approx(QColor(theme.class_color(answer)).hue(), abs=4)
