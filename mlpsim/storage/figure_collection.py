"""Keeps the figures that the user collects from several experiments for one report."""

import hashlib
import json
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from PIL import Image
from pydantic import BaseModel, Field, ValidationError

from mlpsim.data.problem import Score
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.storage.atomic import replacing
from mlpsim.storage.comparison_summary import ComparisonSummary
from mlpsim.storage.experiment_summary import ExperimentSummary, summarize

DEFAULT_TITLE = "Experiments"


class CollectedRun(BaseModel, frozen=True):
    """A run that a collected figure shows."""

    key: str  # is the same for all figures of one experiment
    experiment: ExperimentSummary
    side: str = ""  # "A" or "B" in a figure of a pair


class CollectedFigure(BaseModel, frozen=True):
    """All that is known of a collected figure, apart from its picture."""

    version: Literal[1] = 1
    name: str = Field(pattern="^[0-9a-f]{32}$")  # of its two files
    title: str
    caption: str
    sentence: str = ""
    position: float  # the figures are listed by this
    collected_at: float
    subject: list[CollectedRun] | ComparisonSummary

    @property
    def runs(self) -> list[CollectedRun]:
        """The one or two runs that it shows. A figure that compares many has none."""
        return self.subject if isinstance(self.subject, list) else []


def collected_run(project: Project, test_score: Score | None, side: str = "") -> CollectedRun:
    """Return the settings and scores of the project's open run."""
    summary = summarize(project, test_score)
    return CollectedRun(key=_run_key(project, summary), experiment=summary, side=side)


def experiment_numbers(figures: Sequence[CollectedFigure]) -> dict[str, int]:
    """Number the experiments from 1 as they first appear, and return the numbers by their keys."""
    keys = dict.fromkeys(run.key for figure in figures for run in figure.runs)
    return {key: number for number, key in enumerate(keys, start=1)}


def comparisons_in(figures: Sequence[CollectedFigure]) -> list[ComparisonSummary]:
    """Return each comparison once, in the order in which they first appear."""
    found = []
    for figure in figures:
        if isinstance(figure.subject, ComparisonSummary) and figure.subject not in found:
            found.append(figure.subject)
    return found


def origins(figure: CollectedFigure, figures: Sequence[CollectedFigure]) -> list[str]:
    """Name each experiment or the comparison that the figure shows, by its number among all the figures."""
    if isinstance(figure.subject, ComparisonSummary):
        return [f"Comparison {comparisons_in(figures).index(figure.subject) + 1}: {figure.subject.title}"]
    numbers, names = experiment_numbers(figures), []
    for run in figure.runs:
        name = f"Experiment {numbers[run.key]}: {run.experiment.title}"
        names.append(f"{run.side} is {name}" if run.side else name)
    return names


class FigureCollection:
    """A folder with a PNG and a JSON file for each figure.

    Every change is written at once and touches only its own figure, so a crash loses nothing and several
    windows can collect at the same time.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def figures(self) -> list[CollectedFigure]:
        """Return the figures in order. One that cannot be read is left out, and its files are left alone."""
        found = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError, ValidationError):
                found.append(CollectedFigure.model_validate_json(path.read_bytes()))
        return sorted(found, key=lambda figure: (figure.position, figure.name))

    def unreadable_count(self) -> int:
        """Return how many figures are damaged, or were collected by a newer version."""
        return len(list(self.folder.glob("*.json"))) - len(self.figures())

    def png(self, figure: CollectedFigure) -> bytes:
        path = self.folder / f"{figure.name}.png"
        try:
            with Image.open(path) as image:
                image.verify()
            return path.read_bytes()
        except (OSError, SyntaxError) as error:  # Pillow reports a wrong checksum as a SyntaxError
            raise InputError(
                f"The picture of {figure.title} is missing or damaged. Remove it, and collect it again."
            ) from error

    def add(
        self, title: str, caption: str, png: bytes, subject: list[CollectedRun] | ComparisonSummary
    ) -> None:
        """Add a figure at the end, with the settings and scores of what it shows."""
        figure = CollectedFigure(
            name=uuid.uuid4().hex,
            title=title,
            caption=caption,
            position=max((other.position for other in self.figures()), default=0) + 1,
            collected_at=time.time(),
            subject=subject,
        )
        self._write(f"{figure.name}.png", png)
        self._store(figure)

    def set_sentence(self, figure: CollectedFigure, sentence: str) -> CollectedFigure:
        """Store the user's words on a figure, and return the figure with them."""
        changed = figure.model_copy(update={"sentence": sentence})
        self._store(changed)
        return changed

    def move(self, figure: CollectedFigure, place: int) -> None:
        """Move a figure so that `place` others come before it."""
        others = [other.position for other in self.figures() if other.name != figure.name]
        if others:
            bounds = [others[0] - 2, *others, others[-1] + 2]
            place = min(max(place, 0), len(others))
            self._store(figure.model_copy(update={"position": (bounds[place] + bounds[place + 1]) / 2}))

    def remove(self, figure: CollectedFigure) -> None:
        try:
            for suffix in (".json", ".png"):
                (self.folder / f"{figure.name}{suffix}").unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{figure.title} could not be removed: {error.strerror or error}.") from error

    def title(self) -> str:
        """Return the title that the user gave the report, which is empty if there is none."""
        try:
            return (self.folder / "title.txt").read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""

    def set_title(self, title: str) -> None:
        self._write("title.txt", title.encode("utf-8", "replace"))

    def _store(self, figure: CollectedFigure) -> None:
        # A file's name, and so a title, need not be valid text.
        text = json.dumps(figure.model_dump(), ensure_ascii=False, indent=1)
        self._write(f"{figure.name}.json", text.encode("utf-8", "replace"))

    def _write(self, name: str, content: bytes) -> None:
        with replacing(self.folder / name, make_folder=True) as stream:
            stream.write(content)


def _run_key(project: Project, summary: ExperimentSummary) -> str:
    """Return a hash of the data, the settings and the weights, which a look at the test set leaves alone."""
    digest = hashlib.sha256(ascii((summary.data, summary.settings, summary.epochs)).encode())
    for weights in project.run.state.network.weights:
        digest.update(weights.tobytes())
    return digest.hexdigest()
