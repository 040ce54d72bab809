"""Trained networks at work in the window: one opened from a file, or the open one answering new files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.adopting import adopted, method_for
from mlpsim.experiment.answering import Prediction, answer_all
from mlpsim.experiment.model import Model
from mlpsim.experiment.outcome import kept_weights
from mlpsim.experiment.run import Run
from mlpsim.gui.answers import AnswersDialog
from mlpsim.gui.dialogs import Dialogs
from mlpsim.gui.session import Notice, Session
from mlpsim.storage.exporters.answers import write_answers
from mlpsim.storage.model_file import open_model

_GOING_ON = {
    "cascade": " It grows on by cascade correlation.",
    "committee": " Raise Members to add more.",
    "boosting": " Raise Members to add more.",
}


def is_photo(path: Path) -> bool:
    try:
        with Image.open(path):
            return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return path.is_file() and path.suffix.lower() in Image.registered_extensions()


class _Waiting(NamedTuple):
    """A network whose own data is yet to come."""

    path: Path
    model: Model
    run: Run  # what was open meanwhile
    in_place: bool = False  # on the synthetic faces, which only stand in for its data
    showable: bool = True  # or else it only answers


class Models:
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        self._session, self._dialogs = session, dialogs
        self._waiting: _Waiting | None = None

    def open(self, path: Path) -> None:
        self._session.tasks.read(
            f"Opening {path.name}", lambda _: open_model(path), lambda model: self._adopt(path, model)
        )

    def meet_new_data(self) -> bool:
        """Puts a network that was waiting for its data in place. False if none was."""
        waiting, self._waiting = self._waiting, None
        if not waiting or not waiting.showable:
            return False
        before, dataset = self._session.frame.run, self._session.workspace.run.problem.dataset
        if waiting.in_place and (before is not waiting.run or not dataset.image_size):
            return False  # the user has gone on to something else
        self._adopt(waiting.path, waiting.model, again=False)
        return True

    def answer(self, paths: Sequence[Path]) -> None:
        run = self._session.workspace.run
        if self._waiting and self._waiting.run is run:
            model = run.model() if self._waiting.in_place else self._waiting.model
            about = f"By the network in {self._waiting.path.name}."
        else:
            model, about = run.model(), f"By the {kept_weights(run)}."

        def work(report: Report) -> Prediction:
            if not model.image_size and is_photo(paths[0]):
                raise InputError(
                    f"This network does not take pictures, so it cannot answer {paths[0].name}. "
                    "To learn from pictures, open the folder that holds them."
                )
            return answer_all(model, paths, report)

        def show(prediction: Prediction) -> None:
            window = self._dialogs.window
            AnswersDialog(prediction, model.image_size, about, lambda: self._save(prediction), window).show()

        self._session.tasks.read(f"Answering {paths[0].name}", work, show)

    def choose_examples(self) -> None:
        if paths := self._dialogs.files("Answer new examples"):
            self.answer(paths)

    def _adopt(self, path: Path, model: Model, again: bool = True) -> None:
        session, run = self._session, self._session.workspace.run
        try:
            going_on = _GOING_ON.get(method_for(model), "")
        except InputError as error:  # which no other data would mend
            self._waiting = _Waiting(path, model, run, showable=False)
            advice = "File › Answer new examples can still use it."
            session.notify(Notice(f"The network in {path.name} cannot be shown. {error} {advice}"))
            return

        def failed(error: InputError) -> None:
            self._waiting = _Waiting(path, model, run) if again else None
            advice = " Open its data and it is put in place, or use File › Answer new examples."
            advice = advice if again else " Open the network again once the data is right."
            session.notify(Notice(f"The network in {path.name} does not fit the open data. {error}{advice}"))

        def taken(new: Run) -> None:
            dataset, elsewhere = new.problem.dataset, model.settings.get("source") != new.experiment.source
            stand_in = dataset.synthetic and dataset.image_size and elsewhere
            self._waiting = _Waiting(path, model, new, in_place=True) if stand_in else None
            named = " Its file names no classes, so they are taken in sorted order." * model.numbered
            session.say(f"The network in {path.name} is in place, on {dataset.title}.{named}{going_on}")

        # Nothing to ask: the examples stay, and Undo brings back the run.
        session.load(f"Trying {path.name}", partial(adopted, model, run), taken, failed, asking=False)

    def _save(self, prediction: Prediction) -> None:
        if path := self._dialogs.where("Save the answers", {".csv": "CSV table"}, "answers"):
            self._session.tasks.write(
                f"Writing {path.name}",
                lambda: write_answers(prediction, path),
                lambda _: self._session.say(f"Saved {path}."),
            )
