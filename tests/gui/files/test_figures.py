import base64
import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.view_options import annealing, c2fs, cascade
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui import theme
from mlpsim.gui.files.figures import view_pdf, view_png, view_svg
from mlpsim.gui.files.report_figures import report_figures
from mlpsim.storage.figure_size import parse_figure_size

# The data and method for each view that refuses backprop on the moons.
NEEDS = {
    **dict.fromkeys(("members", "together", "emphasis"), ("moons", "boosting")),
    **dict.fromkeys(("wiring", "truth"), ("and", "mcculloch-pitts")),
    **dict.fromkeys(("line", "rule"), ("and", "perceptron")),
}


@pytest.fixture(autouse=True)
def light(qapp):
    theme.apply(False, 1.0)
    yield
    theme.apply(False, 1.0)


def trained(source, **settings):
    return Workspace(Project(new_run({"source": source, "epochs": 10, **settings}).finished()))


def opened(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


@pytest.mark.parametrize(
    ("source", "settings", "titles"),
    [
        ("drawn-faces", {"examples": 80}, "Network Error Examples Confusion Mistakes Units Counts"),
        ("moons", {}, "Network Output Error Examples Confusion Mistakes Weights Counts"),
        ("sine", {}, "Network Output Error Examples Fit Misses Weights Counts"),
        ("sine", {"rate": 5}, "Network Output Error Examples Fit Misses Weights Counts"),
        ("moons", {"method": "committee"}, "Output Error Confusion Mistakes Weights Members Counts"),
        ("encoder", {}, "Network Codes Error Confusion Mistakes Weights Counts"),
        ("parity-4", {}, "Network Weights Error Examples Confusion Counts"),
    ],
)
@pytest.mark.slow
def test_a_report_has_the_views_that_apply(source, settings, titles):
    workspace = trained(source, **settings)
    for _ in ("trained", "untrained"):
        figures = report_figures(workspace)
        assert set(titles.split()) <= {figure.title for figure in figures}
        assert ("Output" in titles) == any(figure.title == "Output" for figure in figures)
        for figure in figures:
            assert "click" not in figure.caption
            assert opened(figure.png).getcolors(8) is None, f"{figure.title} is blank"
        workspace.restart()


@pytest.mark.slow
def test_a_report_shows_the_scored_weights_whatever_the_window_shows():
    workspace = trained("moons", epochs=200)
    usual = report_figures(workspace)
    assert f"epoch {workspace.run.state.best.epoch}" in usual[0].caption
    workspace.show({"tab": "data", "split": "train", "accuracy": True, "log_scale": True, "break_down": True})
    workspace.select_example(7)
    workspace.select_unit(Unit(0, 1))
    before = workspace.fingerprint()
    assert report_figures(workspace) == usual
    assert workspace.fingerprint() == before


@pytest.mark.slow
def test_figures_ignore_the_theme_and_leave_nothing_behind(qapp):
    workspace = trained("moons")
    usual = report_figures(workspace)
    theme.apply(True, 1.5)
    sheet, widgets = qapp.styleSheet(), set(qapp.allWidgets())
    assert report_figures(workspace) == usual
    assert (theme.colors, theme.zoom, qapp.styleSheet()) == (theme.DARK, 1.5, sheet)
    assert set(qapp.allWidgets()) <= widgets


@pytest.mark.parametrize("name", VIEWS)
@pytest.mark.slow
def test_every_view_has_a_png_and_an_svg(name):
    source, method = NEEDS.get(name, ("moons", "backprop"))
    workspace = trained(source, method=method)
    svg = ElementTree.fromstring(view_svg(workspace, name, (500, 300)))
    _, _, width, height = map(int, svg.get("viewBox").split())
    assert opened(view_png(workspace, name, (500, 300))).size == (2 * width, 2 * height)
    assert svg.findtext("{*}title") in [text.text for text in svg.findall(".//{*}text")]


@pytest.mark.parametrize("name", VIEWS)
@pytest.mark.slow
def test_no_figure_has_a_hint_for_the_mouse(name):
    source, method = NEEDS.get(name, ("moons", "backprop"))
    workspaces = [trained(source, method=method), trained(source, method=method)]
    workspaces[1].restart()
    if name not in ("output", *NEEDS):
        workspaces.append(trained("drawn-faces", examples=24, size="8x6", hidden=30))
    for own_method, subject in (("cascade", cascade), ("c2fs", c2fs), ("anneal", annealing)):
        if name in subject.VIEWS:
            workspaces += [trained("moons", method=own_method), trained("moons", method=own_method, epochs=0)]
    for workspace in workspaces:
        svg = ElementTree.fromstring(view_svg(workspace, name, (1200, 500)))
        words = " ".join(svg.itertext())
        assert not re.findall(r"(?i)\b(?:click|drag|hover|press|scroll|pinch|point at)\b.{0,30}", words)


@pytest.mark.parametrize("name", ["examples", "output"])
def test_a_figure_does_not_mark_the_selected_example(name):
    workspace = trained("moons", examples=40)
    usual = view_png(workspace, name)
    workspace.select_example(int(workspace.run.problem.validation.rows[3]))
    assert view_png(workspace, name) == usual


def test_a_name_in_the_data_is_not_taken_for_a_hint(tmp_path):
    rows = "".join(f"{n},{n % 3},{n % 7},{'click a link' if n % 2 else 'drag'}\n" for n in range(30))
    (tmp_path / "a.csv").write_text(f"a,b,c,kind\n{rows}", encoding="utf-8")
    svg = ElementTree.fromstring(view_svg(trained(str(tmp_path / "a.csv")), "confusion"))
    assert {"click a link", "drag"} <= {text.text for text in svg.findall(".//{*}text")}


@pytest.mark.parametrize("name", ["error", "network", "heatmaps", "counts"])
def test_a_figure_has_exactly_the_size_that_was_asked_for(name):
    workspace, size = trained("moons"), parse_figure_size("1001x703", "17")
    assert opened(view_png(workspace, name, size)).size == (1001, 703)
    assert ElementTree.fromstring(view_svg(workspace, name, size)).get("viewBox") == "0 0 1001 703"
    pdf = view_pdf(workspace, name, size)
    (page,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [float(side) for side in page] == [1001, 703]
    assert b"/FontFile" in pdf
    assert name != "error" or b"/Subtype /Image" not in pdf


def test_an_exported_chart_keeps_its_legend_axis_name_and_annotations_but_no_hints():
    svg = ElementTree.fromstring(view_svg(trained("moons"), "error"))
    texts = [text.text or "" for text in svg.findall(".//{*}text")]
    assert {"training", "validation", "epoch"} <= set(texts)
    assert any(text.startswith("best") for text in texts)
    assert not any("drag" in text for text in texts)


def test_each_unit_has_its_own_picture_in_an_svg():
    svg = view_svg(trained("drawn-faces", examples=80, hidden=3), "network")
    sizes = [opened(base64.b64decode(data)).size for data in re.findall(rb'base64,([^"]+)', svg)]
    assert sizes.count((32, 30)) == 1 + 3


@pytest.mark.parametrize("units", [3, 200])
@pytest.mark.slow
def test_the_contact_sheet_has_every_unit_in_a_place_of_its_own(units):
    workspace = trained("drawn-faces", examples=24, size="8x6", hidden=units)
    svg = ElementTree.fromstring(view_svg(workspace, "heatmaps"))
    names = {f"h{unit + 1}" for unit in range(units)} | {"left", "right", "straight", "up"}
    assert names <= {text.text for text in svg.findall(".//{*}text")}
    boxes = [[float(i.get(key)) for key in ("x", "y", "width", "height")] for i in svg.findall(".//{*}image")]
    tiles = {(x, y) for x, y, width, height in boxes if width / height == pytest.approx(8 / 6, 0.01)}
    assert len(tiles) == units + 4
    _, _, width, height = map(int, svg.get("viewBox").split())
    assert all(x + w < width and y + h < height for x, y, w, h in boxes)


def test_the_counts_grow_to_hold_every_class():
    counts = report_figures(trained("encoder-32"))[-1]
    assert "shown" not in counts.caption


@pytest.mark.parametrize(("name", "reason"), [("eror", "Did you mean 'error'"), ("output", "two inputs")])
def test_a_view_that_cannot_be_drawn_is_refused(name, reason):
    with pytest.raises(InputError, match=reason):
        view_png(trained("encoder"), name)


@pytest.mark.slow
def test_the_open_window_looks_the_same_afterwards(qapp, user, window):
    theme.apply(True, 1.15)
    qapp.processEvents()
    user.wait()
    before = window.grab().toImage()
    report_figures(window.session.workspace)
    qapp.processEvents()
    assert window.grab().toImage() == before


def test_the_curves_of_an_svg_scale_with_its_text():
    widths = []
    for text_size in ("15", "45"):
        svg = ElementTree.fromstring(
            view_svg(trained("moons"), "error", parse_figure_size("slide", text_size))
        )
        groups = svg.findall(f".//{{*}}g[@stroke='{theme.LIGHT.validation.lower()}']")
        group, curve = max(
            ((group, path) for group in groups for path in group.findall("{*}path")),
            key=lambda found: len(found[1].get("d")),
        )
        assert curve.get("vector-effect") != "non-scaling-stroke"
        scale = float(re.match(r"matrix\(([^,]+)", group.get("transform"))[1])
        widths.append(scale * float(group.get("stroke-width")))
    assert widths[1] == pytest.approx(3 * widths[0], rel=0.02)
