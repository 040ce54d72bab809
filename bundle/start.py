"""The script that both programs of a bundle run."""

import os
import sys

from mlpsim.cli import main

if sys.platform == "linux":
    # The bundle's libraries are found already. A browser that is started for the manual must not load them.
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")

main(prog_name="mlpsim")
