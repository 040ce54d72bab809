"""`mlpsim compile` leaves nothing to compile for any run."""

import subprocess
import sys

import pytest

pytest.importorskip("numba")

CHECK = """
from mlpsim.cli import main
from mlpsim.experiment.setup import precompiling
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning.cascade import kernels
from mlpsim.network.kernels import large_batches, small_network, training_loop

main(["compile"], standalone_mode=False)
modules = (kernels, large_batches, small_network, training_loop)
found = [value for module in modules for value in vars(module).values() if hasattr(value, "signatures")]
ready = [len(kernel.signatures) for kernel in found]
faces = {"source": "drawn-faces", "examples": 40}
for settings in (
    faces,
    {**faces, "shift": 1, "scale": "standardize"},
    {**faces, "scale": "pca", "batch": 4},
    {**faces, "hidden": 60, "batch": 16, "scale": "center", "class_weights": "balanced"},
    {**faces, "method": "cascade", "phase_epochs": 1},
    {"source": "sine", "rule": "rprop"},
    {"source": "sine", "method": "cascade", "phase_epochs": 1},
    {"source": "xor", "weight_noise": 0.1},
    {"source": "moons", "method": "boosting", "members": 2},
):
    new_run({"epochs": 4, **settings}).finished()
print(all(ready), ready == [len(kernel.signatures) for kernel in found], precompiling.compile_in_background())
"""


@pytest.mark.slow
def test_every_kernel_is_compiled_and_no_run_needs_another():
    printed = subprocess.check_output([sys.executable, "-c", CHECK], text=True)
    assert printed.splitlines() == ["The fast engine is ready.", "True True None"]
