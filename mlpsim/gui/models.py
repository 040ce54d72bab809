"""Trained networks at work in the window: one opened from a file, or the open one answering new files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.answering import Prediction, adopted, answer_files
from mlpsim.experiment.model import Model
from mlpsim.experiment.run import Run
from mlpsim.gui.answers import AnswersDialog
from mlpsim.gui.dialogs import Dialogs
from mlpsim.gui.session import Notice, Session
from mlpsim.storage.exporters.answers import write_answers
from mlpsim.storage.model_file import open_model


def is_photo(path: Path) -> bool:
    try:
        with Image.open(path):
            return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return path.is_file() and path.suffix.lower() in Image.registered_extensions()


class Models:
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        self._session, self._dialogs = session, dialogs
        self._waiting: tuple[Path, Model, Run] | None = None  # one that fits no open data, while that is open

    def open(self, path: Path) -> None:
        self._session.tasks.read(
            f"Opening {path.name}", lambda _: open_model(path), lambda model: self._adopt(path, model)
        )

    def meet_new_data(self) -> bool:
        """Puts a network that was waiting for its data in place. False if none was."""
        waiting, self._waiting = self._waiting, None
        if waiting:
            self._adopt(*waiting[:2], again=False)
        return waiting is not None

    def answer(self, paths: Sequence[Path]) -> None:
        run = self._session.workspace.run
        if self._waiting and self._waiting[2] is run:
            model, about = self._waiting[1], f"By the network in {self._waiting[0].name}."
        else:
            model, epoch = run.model(), run.state.best.epoch if run.keeps_best else run.state.epoch
            about = f"By the weights of epoch {epoch:,}." + " It has not been trained here." * (not run.begun)

        def work(report: Report) -> Prediction:
            if not model.image_size and is_photo(paths[0]):
                raise InputError(
                    f"{paths[0].name} is a picture, and this network does not take pictures. "
                    "To learn from pictures, open the folder that holds them."
                )
            return _joined([answer_files(model, path, report=report) for path in paths])

        def show(prediction: Prediction) -> None:
            window = self._dialogs.window
            AnswersDialog(prediction, model.image_size, about, lambda: self._save(prediction), window).show()

        self._session.tasks.read(f"Answering {paths[0].name}", work, show)

    def choose_examples(self) -> None:
        if paths := self._dialogs.files("Answer new examples"):
            self.answer(paths)

    def _adopt(self, path: Path, model: Model, again: bool = True) -> None:
        session, run = self._session, self._session.workspace.run

        def failed(error: InputError) -> None:
            self._waiting = (path, model, run) if again else None
            advice = " Open its data and it is put in place, or use File ▸ Answer new examples." * again
            session.notify(Notice(f"The network in {path.name} does not fit the open data. {error}{advice}"))

        def taken(new: Run) -> None:
            self._waiting = None
            named = " Its file names no classes, so they are taken in sorted order." * model.numbered
            session.say(f"The network in {path.name} is in place, on {new.problem.dataset.title}.{named}")

        session.load(f"Trying {path.name}", lambda report: adopted(model, run, report), taken, failed)

    def _save(self, prediction: Prediction) -> None:
        if path := self._dialogs.where("Save the answers", {".csv": "CSV table"}, "answers"):
            self._session.tasks.write(
                f"Writing {path.name}",
                lambda: write_answers(prediction, path),
                lambda _: self._session.say(f"Saved {path}."),
            )


def _joined(parts: Sequence[Prediction]) -> Prediction:
    return replace(
        parts[0],
        examples=[name for part in parts for name in part.examples],
        answers=[answer for part in parts for answer in part.answers],  # type: ignore[arg-type]
        outputs=np.concatenate([part.outputs for part in parts]),
        inputs=np.concatenate([part.inputs for part in parts]),
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
    )
