import io
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

import mlpsim

ROOT = Path(__file__).parents[2]


@pytest.fixture
def result(qapp):
    return mlpsim.train("moons", epochs=5)


def test_a_figure_is_any_view_with_its_options(result, tmp_path):
    figure = result.figure("Error", size=(900, 500))
    assert Image.open(io.BytesIO(figure.png)).size == (900, 500)
    assert figure.png != result.figure("error", size="900x500", log_scale=True).png
    figure.save(tmp_path / "curve.svg")
    assert "<svg" in (tmp_path / "curve.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("view", "options", "message"),
    [
        ("eror", {}, "Did you mean 'error'"),
        ("error", {"log": True}, "view option"),
        ("confusion", {"split": "test"}, "sealed"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_refused(result, view, options, message):
    with pytest.raises(mlpsim.InputError, match=message):
        result.figure(view, **options)


def test_a_result_shows_its_curve_and_weights_without_a_look_at_the_test_set(result):
    page = result._repr_html_()
    assert 'alt="error"' in page and 'alt="heatmaps"' in page and "Validation accuracy" in page
    assert result.summary()["test_looks"] == 0
    X = np.random.default_rng(0).normal(size=(40, 3))
    assert 'alt="weights"' in mlpsim.train((X, X[:, 0]), epochs=1)._repr_html_()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_without_a_display_figures_are_drawn_and_the_window_is_refused(without_display):
    code = "import mlpsim; r = mlpsim.train('xor', epochs=1); print(r.figure('network').png[1:4]); r.show()"
    finished = subprocess.run(
        [sys.executable, "-c", code], env=without_display, capture_output=True, text=True, check=False
    )
    assert finished.returncode == 1 and "PNG" in finished.stdout and "There is no display" in finished.stderr


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Proactor event loop")  # it is how Jupyter's client starts on Windows
def test_the_example_notebook_runs(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "first-steps.ipynb", as_version=4)
    NotebookClient(notebook, timeout=150, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output["data"] for output in outputs if "data" in output]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert shown[0]["text/html"].count("<img") == 2
    assert "image/png" in shown[1] and "image/png" in shown[3]
    assert shown[2]["text/plain"] == "['inside', 'outside']"
