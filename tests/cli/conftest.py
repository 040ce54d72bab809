import json
import shlex

import pytest
from click.testing import CliRunner

from mlpsim.cli import main
from tests.data.support import write_faces


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in a folder that holds `faces`, and checks its exit code."""
    write_faces(tmp_path / "faces")
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def run_json(run):
    return lambda line, code=0: json.loads(run(f"{line} --json", code).stdout, parse_constant=pytest.fail)
