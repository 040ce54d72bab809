"""Failures of the computer end a command with a sentence, and not with a traceback."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import mlpsim
from mlpsim.cli import main

FULL_DISK = Path("/dev/full")


@pytest.mark.slow
@pytest.mark.skipif(not FULL_DISK.exists(), reason="Only Linux has a device that is always full.")
@pytest.mark.parametrize("command", [["--help"], ["predict", "xor.npz", "xor"]])
def test_output_to_a_full_disk(tmp_path, monkeypatch, command):
    mlpsim.train("xor", epochs=0).export(tmp_path / "xor.npz")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with FULL_DISK.open("wb") as output:
        done = subprocess.run(
            [sys.executable, "-m", "mlpsim", *command], cwd=tmp_path, stdout=output, stderr=subprocess.PIPE
        )
    assert done.returncode == 1
    assert done.stderr.decode().splitlines()[-1] == (
        "Error: The output could not be written: No space left on device."
    )
    assert b"Traceback" not in done.stderr


def test_running_out_of_memory(monkeypatch):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.setattr("mlpsim.experiment.run.Run.finished", exhaust)
    result = CliRunner().invoke(main, ["train", "xor"])
    assert result.exit_code == 1
    assert "There is not enough memory." in result.output
