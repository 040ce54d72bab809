"""The first run on faces, with nothing compiled, beside the second: python -m benchmarks.first_run"""

import os
import subprocess
import sys
import tempfile

_RUN = """
import time
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import FIRST_PRESET
run = new_run({}, FIRST_PRESET)
began = time.process_time()
run.finished()
print(time.process_time() - began)
"""


def processor_seconds(cache: str) -> float:
    """Return the processor time of the first preset's run, in a new process with this cache of kernels."""
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    return float(subprocess.check_output([sys.executable, "-c", _RUN], env=environment))


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        first, second = processor_seconds(cache), processor_seconds(cache)
    print(f"The first run takes {first:.1f} s and the second {second:.1f} s: {first - second:.1f} s more.")


if __name__ == "__main__":
    main()
