"""Where the benchmarks find the CMU faces: the same folder that the tests use."""

import os
from pathlib import Path

_DEFAULT = Path(__file__).parents[2] / "shared" / "data"
FOLDER = Path(os.environ.get("MLPSIM_TEST_DATA", _DEFAULT)) / "cmu-faces"
MISSING = f"The CMU faces are not in {FOLDER}; set MLPSIM_TEST_DATA."


def course_lists(name: str) -> dict[str, Path]:
    """Settings that train, validate and test on one of the course's sets of lists."""
    parts = {"source": "train", "validation": "test1", "test": "test2"}
    lists = {key: FOLDER / "lists" / f"{name}_{part}.list" for key, part in parts.items()}
    return {**lists, "images": FOLDER / "faces_4.tar.gz"}
