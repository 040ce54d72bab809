"""The Output view and the error surface in three dimensions."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from mlpsim.experiment.selection import Unit
from mlpsim.gui.files.figures import view_png, view_svg
from mlpsim.gui.numbers import number
from mlpsim.gui.views.relief import raster
from mlpsim.gui.views.relief.geometry import Camera, HeightField, ScreenProjection
from tests.gui.viewer import LEFT
from tests.gui.views.test_error_surface import look


def hill_seen_from(turn, tilt):
    x, y = np.meshgrid(np.linspace(-1, 1, 81), np.linspace(1, -1, 81))
    return ScreenProjection(
        HeightField(np.exp(-8 * (x**2 + y**2)) - 0.5), Camera(turn, tilt), (150, 150), 100
    )


@pytest.mark.parametrize("turn", [0, 30, 90, 135, -100, 180])
def test_a_hill_hides_what_is_behind_it_in_the_picture_and_from_the_pointer(qapp, turn):
    projection = hill_seen_from(turn, 25)
    behind, before = 0.8 * projection.camera.away, -0.8 * projection.camera.away
    points = projection.field.lifted(np.array([behind, before]))
    assert projection.sees(points).tolist() == [False, True]
    assert hill_seen_from(turn, 90).sees(points).all()

    colors = QImage(50, 50, QImage.Format.Format_RGB32)  # blue, and red around the point behind the hill
    for column, row in np.ndindex(50, 50):
        is_near = np.hypot(column / 25 - 1 - behind[0], 1 - row / 25 - behind[1]) < 0.15
        colors.setPixelColor(column, row, QColor("red" if is_near else "blue"))
    for seen_from, is_red in ((projection, False), (hill_seen_from(turn, 90), True)):
        image = raster.surface_image(seen_from, colors, QRectF(0, 0, 300, 300), 1, raster.MOVING)
        x, y = seen_from.to_canvas(points)[0]
        pixel = image.pixelColor(int(x), int(y))
        assert (pixel.alpha(), pixel.red() > pixel.blue()) == (255, is_red)
        assert image.pixelColor(2, 2).alpha() == 0
        assert np.allclose(seen_from.place_under(x, y), behind, atol=0.01) == is_red


def test_the_output_is_turned_by_mouse_and_keys_and_follows_training(user):
    user.start(source="bump", epochs=30)
    user.click("show-output_3d")
    assert set(user.run.problem.dataset.columns) <= set(user.words("output"))
    untrained = user.view("output").relief.values
    user.train()
    view = user.view("output")
    assert not np.allclose(view.relief.values, untrained)
    axes = view.relief.axes
    far_left = user.run.model(view.frame.evaluation.network).outputs([axes.low[0], axes.high[1]])
    assert view.relief.values[0, 0] == pytest.approx(far_left[0, 0], abs=1e-5)

    before, middle = user.picture("output"), view.rect().center()
    QTest.mousePress(view, LEFT, pos=middle)
    QTest.mouseMove(view, middle + QPoint(50, 25))
    QTest.mouseRelease(view, LEFT, pos=middle + QPoint(50, 25))
    user.settle()
    assert (user.workspace.display.turn, user.workspace.display.tilt) == (10, 45)
    assert user.picture("output") != before
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Left, Qt.Key.Key_Up):
        QTest.keyClick(view, key)
    assert view.camera == Camera(20, 40)
    QTest.keyClick(view, Qt.Key.Key_Home)
    assert view.camera == Camera(30, 35)
    user.click("show-output_3d")
    assert user.find("show-brush")


def test_a_zoomed_surface_still_gives_the_place_under_the_pointer(viewer):
    viewer.start(source="xor")
    viewer.show(output_3d=True)
    view = viewer.view("output")
    QTest.keyClick(view, Qt.Key.Key_Plus)
    assert view.magnification > 1
    position = viewer.view("output").to_canvas(0.5, 0.25)
    assert viewer.hover("output", position).startswith("x1 = 0.5, x2 = 0.25")


def test_a_selected_hidden_unit_is_the_height_and_examples_can_be_clicked(viewer):
    viewer.start(source="xor")
    viewer.train_for(300)
    viewer.show(output_3d=True, tilt=80)
    viewer.click_spot("output", viewer.view("output").to_canvas(*viewer.run.problem.dataset.inputs[2]))
    assert viewer.workspace.example == 2
    viewer.workspace.select_unit(Unit(0, 1))
    said = viewer.hover("output", viewer.view("output").to_canvas(0.5, 0.25))
    weights = viewer.run.state.network.weights[0][1]
    assert f"h2 = {number(1 / (1 + np.exp(-weights @ (0.5, 0.25, 1))))}" in said
    assert viewer.hover("output", QPointF(3, 30)) == ""


def test_one_input_keeps_its_curve_and_a_diverged_run_still_draws(viewer):
    viewer.start(source="sine")
    viewer.show(output_3d=True)
    assert viewer.heading("output")[1].startswith("the fitted curve")
    assert not viewer.view("output").offers("output_3d")
    viewer.start(source="bump", rate=50, activation="relu")
    viewer.show(output_3d=True)
    viewer.train_for(20)
    assert np.isfinite(viewer.view("output").relief.field.heights).all()


def test_a_click_on_the_turned_error_surface_starts_descents_there_but_a_drag_does_not(user):
    look(user, source="xor", epochs=40)
    user.click("show-surface_3d")
    view = user.view("surface")
    assert {"x1 → h1", "x2 → h1", "training error"} <= set(user.words("surface"))
    middle = view.rect().center()
    QTest.mousePress(view, LEFT, pos=middle)
    QTest.mouseMove(view, middle + QPoint(20, 100))
    QTest.mouseRelease(view, LEFT, pos=middle + QPoint(20, 100))
    user.settle()
    assert user.workspace.display.descent_start is None
    user.click_spot("surface", user.view("surface").to_canvas(0.5, -0.25))
    assert user.workspace.display.descent_start == pytest.approx((0.5, -0.25), abs=0.03)


@pytest.mark.parametrize("name", ["output", "surface"])
def test_a_figure_has_the_chosen_angle_and_its_axes_as_text(viewer, name):
    viewer.start(source="xor")
    viewer.train_for(20)
    viewer.show(**{f"{name}_3d": True}, descent_start="1, 1")
    svg = ElementTree.fromstring(view_svg(viewer.workspace, name))
    texts = " ".join(text.text or "" for text in svg.findall(".//{*}text"))
    assert "x2" in texts
    assert "drag" not in texts
    assert svg.findall(".//{*}image")
    usual = view_png(viewer.workspace, name)
    viewer.show(turn=120)
    assert view_png(viewer.workspace, name) != usual


def test_classes_that_share_a_color_have_different_marks(viewer, tmp_path):
    table = tmp_path / "ten.csv"
    table.write_text(
        "x,y,kind\n" + "".join(f"{n / 7},{n % 13 / 3},{'abcdefghij'[n % 10]}\n" for n in range(80))
    )
    viewer.start(source=str(table), target="kind")
    viewer.show(output_3d=True)
    marks = viewer.icons("output")[-10:]
    assert marks[8] != marks[0] and marks[9] != marks[1]
    assert len({(marker.shape, marker.rgb) for marker in viewer.view("output")._markers[1]}) == 10
