import numpy as np
from PySide6.QtCore import QPoint


def dark_units(viewer, view):
    picture, canvas = viewer.picture(view), viewer.view(view)
    points = [
        canvas.to_widget(cell.center()).toPoint() - QPoint(int(0.4 * cell.width()), 0)
        for cell in canvas.placement.layers[1].cells
    ]
    return [picture.pixelColor(point).name() == "#0b0c0f" for point in points]


def test_the_dark_units_are_those_that_did_not_learn_from_the_last_example(viewer):
    viewer.start(source="moons", hidden=[8], dropout=0.5, momentum=0, epochs=2)
    assert not any(dark_units(viewer, "network"))
    seen = set()
    for _ in range(3):
        before = viewer.run.state.network.weights[0]
        viewer.train(1)
        unchanged = np.all(viewer.run.state.network.weights[0] == before, axis=1).tolist()
        assert dark_units(viewer, "network") == unchanged
        seen.add(tuple(unchanged))
    assert len(seen) > 1
    assert "dropped" in viewer.heading("network")[1]
    viewer.train()
    assert not any(dark_units(viewer, "network"))
