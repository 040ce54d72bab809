import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_a_report_needs_no_display_and_leaves_the_project_alone(run, without_display):
    run("train faces --epochs 5 -o run.mlpsim")
    saved = Path("run.mlpsim").read_bytes()
    command = [sys.executable, "-m", "mlpsim", "report", "run.mlpsim", "run.html"]
    done = subprocess.run(command, env=without_display, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    page = Path("run.html").read_text(encoding="utf-8")
    assert page.count("<figure") >= 5
    assert "looked at once" in page
    assert Path("run.mlpsim").read_bytes() == saved


def test_bad_input_is_explained(run, monkeypatch):
    run("train xor --epochs 1 -o run.mlpsim")
    assert "must end in .html" in run("report run.mlpsim run.mlpsim", 2).stderr
    assert "cannot be opened" in run("report missing.mlpsim run.html", 2).stderr
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr("mlpsim.gui.app.display_check._loads", lambda name: name != "libEGL.so.1")
    assert "apt install libegl1" in run("report run.mlpsim run.html", 2).stderr
    assert not Path("run.html").exists()
