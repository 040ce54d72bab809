import subprocess
import sys

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup import precompiling
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.trainer import Trainer


def test_the_compiler_starts_after_the_first_kernel_and_ends_with_the_trainer(qtbot, compiled, monkeypatch):
    started = []

    def start_a_slow_compiler():
        assert trainer.ready
        started.append(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]))
        return started[0]

    monkeypatch.setattr(precompiling, "compile_in_background", start_a_slow_compiler)
    trainer = Trainer(Workspace(Project(new_run({"source": "xor"}))))
    trainer.compiles_ahead = True
    trainer.start()
    try:
        qtbot.waitUntil(lambda: bool(started))
    finally:
        trainer.close()
    assert started[0].returncode not in (None, 0)
