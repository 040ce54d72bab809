"""Launch to a painted window, beside a bare pyqtgraph window: xvfb-run python -m benchmarks.launch"""

import os
import subprocess
import sys
import tempfile
import time

ROUNDS = 7
# Each program says when its first plot is painted, and leaves at once.
_WATCH = """
import os, sys, time
def leave():
    print(time.process_time(), flush=True)
    os._exit(0)
def watch(kind):
    usual = kind.paintEvent
    kind.paintEvent = lambda self, event: (usual(self, event), leave())
"""
BARE = f"""{_WATCH}
import pyqtgraph as pg
watch(pg.PlotWidget)
pg.plot([1, 3, 2])
pg.exec()
"""
OURS = f"""{_WATCH}
import builtins
usual_import = builtins.__import__
def importing(name, *rest, **named):  # so that pyqtgraph is loaded when mlpsim itself loads it
    module = usual_import(name, *rest, **named)
    if name == "pyqtgraph" and hasattr(module, "exec"):
        builtins.__import__ = usual_import
        watch(module.PlotWidget)
    return module
builtins.__import__ = importing
from mlpsim.cli import main
main([])
"""


def launch(program: str, home: str) -> tuple[float, float]:
    """Seconds by the clock, and of processor time."""
    began = time.perf_counter()
    environment = os.environ | {"MLPSIM_CONFIG": home, "MLPSIM_CACHE": home}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment
    ) as process:
        assert process.stdout
        processor = float(process.stdout.readline())
        return time.perf_counter() - began, processor


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        first = launch(OURS, home)[0]
        turns = [(launch(BARE, home), launch(OURS, home)) for _ in range(ROUNDS)]
    for place, kind in enumerate(("By the clock", "Processor time")):
        bare, ours = (min(turn[side][place] for turn in turns) for side in (0, 1))
        print(f"{kind}: bare {bare:.2f} s, mlpsim {ours:.2f} s, {ours / bare:.2f}×")
    print(f"The first launch, with an empty cache: {first:.2f} s")


if __name__ == "__main__":
    main()
