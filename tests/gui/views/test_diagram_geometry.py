"""Both diagrams, in many shapes and sizes: layers are whole, links are attached, labels are apart."""

from itertools import combinations, pairwise
from unittest.mock import patch

import pytest
from PySide6.QtCore import QRectF

from mlpsim.experiment.backprop_steps.names import source_unit
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui.views.drawing.sketch import Sketch

FACES = {"source": "drawn-faces", "examples": 24}
SHAPES = [
    *({**data, "hidden": units} for data in (FACES, {"source": "moons"}) for units in (0, 3, 15, 200)),
    *({"source": "table", "hidden": units} for units in (3, 15, 200, "12,8,5")),
    {"source": "sine", "hidden": "30,30"},
    {"source": "xor", "hidden": 4},
]
SIZES = [(380, 300), (620, 380), (1340, 660)]  # beside a walkthrough, in its pane, and filling the window


@pytest.fixture
def start(viewer, tmp_path):
    def begin(settings):
        if settings["source"] == "table":
            rows = (f"{i % 7},{i % 5},{i % 11},{'abc'[i % 3]},{'xyz'[i // 20]}" for i in range(60))
            path = tmp_path / "table.csv"
            path.write_text("\n".join(["length,width,mass,island,kind", *rows]))
            settings = settings | {"source": str(path)}
        viewer.start(**settings)
        viewer.train(40)

    return begin


def views_of_each_size(viewer, name):
    for size in SIZES:
        viewer.close()
        viewer.card(name, size)
        yield viewer.view(name)


def assert_apart(rects):
    for first, second in combinations(rects, 2):
        assert not first.adjusted(0.01, 0.01, -0.01, -0.01).intersects(second), (first, second)


def assert_layers_are_whole(viewer, name):
    """Each layer has one panel, with all its units in it and its size above it."""
    view, sizes = viewer.view(name), viewer.run.state.network.sizes
    panels = [place.panel for place in view.placement.layers]
    assert len(panels) == len(sizes)
    assert all(view.area.contains(panel) for panel in panels)
    assert all(left.right() + 5 < right.left() for left, right in pairwise(panels))
    cells = {spot.name: spot.rect for spot in view.spots if isinstance(spot.name, Unit)}
    for layer, size in enumerate(sizes[1:]):
        rects = [cells[Unit(layer, unit)] for unit in range(size)]
        assert all(panels[layer + 1].contains(rect) for rect in rects)
        assert_apart(rects[:40])
    with patch.object(Sketch, "text", autospec=True, side_effect=Sketch.text) as text:
        view.grab()
    captions = [call.args[1:3] for call in text.call_args_list if call.args[1].bottom() < panels[0].top()]
    assert [words.split()[0] for _, words in captions if words[0].isdigit()] == [f"{n:,}" for n in sizes]
    assert_apart([rect for rect, _ in captions])


def assert_links_are_attached(viewer, name):
    """Each end of a link is on its unit, or on the edge of the unit's panel at the unit's height."""
    view, network = viewer.view(name), viewer.run.state.network
    for at, line in view.links.items():
        for unit, end in ((source_unit(network, at), line.p1()), (Unit(at.layer, at.unit), line.p2())):
            place = view.placement.layers[unit.layer + 1]
            cell = place.cells[0 if view.frame.kind == "image" and unit.layer < 0 else unit.number]
            edges = [pytest.approx(place.panel.left()), pytest.approx(place.panel.right())]
            assert cell.top() <= end.y() <= cell.bottom()
            assert cell.left() <= end.x() <= cell.right() or end.x() in edges


@pytest.mark.parametrize("settings", SHAPES, ids=str)
def test_the_train_diagram(viewer, start, settings):
    start(settings)
    for view in views_of_each_size(viewer, "network"):
        assert_layers_are_whole(viewer, "network")
        assert_links_are_attached(viewer, "network")
        assert view.links or (settings["source"], settings["hidden"]) == ("drawn-faces", 0)


@pytest.mark.parametrize("settings", SHAPES, ids=str)
def test_the_step_by_step_diagram(viewer, start, settings):
    start(settings)
    for view in views_of_each_size(viewer, "steps"):
        assert_layers_are_whole(viewer, "steps")
        for stage in view.current.stages:
            viewer.show(stage=stage.name)
            assert_links_are_attached(viewer, "steps")
            spots = {spot.name: spot.rect for spot in view.spots if spot.name != "photo"}
            labels = [rect for name, rect in spots.items() if isinstance(name, Weight) or name[0] == "delta"]
            units = [rect for name, rect in spots.items() if isinstance(name, Unit)]
            assert_apart(labels)
            assert not any(label.intersects(unit) for label in labels for unit in units)
            assert all(view.area.contains(label) for label in labels)
            assert view.current.weight in spots
            if stage.name == "delta-1" and settings["hidden"]:
                assert ("delta", view.current.unit) in spots


@pytest.mark.parametrize("name", ["network", "steps"])
@pytest.mark.parametrize(("source", "hidden"), [("moons", "15"), ("sine", "30,30")])
def test_a_layer_that_can_be_read_as_a_column_is_one_column(viewer, name, source, hidden):
    viewer.start(source=source, hidden=hidden)
    for view in views_of_each_size(viewer, name):
        assert all(len({cell.left() for cell in place.cells}) == 1 for place in view.placement.layers)
    assert set(viewer.run.model().unit_names(0)) <= set(viewer.words(name))


def test_each_of_many_lit_weights_stands_in_the_row_of_its_unit(viewer):
    viewer.start(source="moons", hidden=15)
    viewer.show(stage="forward-2")
    spots = {spot.name: spot.rect.center().y() for spot in viewer.view("steps").spots}
    assert all(spots[Weight(1, 0, unit)] == pytest.approx(spots[Unit(0, unit)]) for unit in range(15))


def test_three_face_units_keep_their_large_pictures(viewer):
    viewer.start(**FACES, hidden=3)
    assert viewer.spot("network", Unit(0, 0)).rect.height() > 0.27 * viewer.view("network").area.height()


def test_pointing_at_a_unit_of_a_block_draws_its_links_to_the_unit_itself(viewer):
    viewer.start(source="moons", hidden=200)
    cell = QRectF(viewer.spot("network", Unit(0, 104)).rect).adjusted(-0.1, 0, 0.1, 0)
    assert viewer.hover("network", Unit(0, 104)).startswith("h105 ")
    links = viewer.view("network").links
    ends = links[Weight(0, 104, 0)].p2(), links[Weight(0, 104, 1)].p2(), links[Weight(1, 0, 104)].p1()
    assert all(cell.contains(end) for end in ends)


@pytest.mark.parametrize(("name", "method"), [("network", "committee"), ("steps", "cascade")])
def test_links_that_skip_layers_are_attached_too(viewer, name, method, monkeypatch):
    # A committee has a view of its own. Here it stands for any network with such links, as an imported one.
    monkeypatch.setattr("mlpsim.gui.pages.train.member_count", lambda run: None)
    viewer.start(source="moons", method=method)
    viewer.train_for(100)
    assert not viewer.run.state.network.is_layered
    assert_links_are_attached(viewer, name)
