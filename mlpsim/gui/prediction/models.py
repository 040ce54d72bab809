"""Trained networks at work in the window: one opened from a file, or the open one answering new files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlpsim.data.dataset import Report
from mlpsim.data.readers.file_formats import is_photo
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.importing.held_out import drawn_rows, seen_levels, warning_if_none_is_recognized
from mlpsim.experiment.importing.model_import import imported_run, method_for
from mlpsim.experiment.importing.poor_fit import warning_if_it_fits_poorly
from mlpsim.experiment.outcome import kept_weights
from mlpsim.experiment.prediction.answers import answer, inverted, read_all, scores_test_examples
from mlpsim.experiment.prediction.example_files import NewExamples
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.prediction.prediction import Prediction
from mlpsim.experiment.prediction.seen_examples import UNSEEN
from mlpsim.experiment.run import Run
from mlpsim.gui.editor import Notice
from mlpsim.gui.files.dialogs import Dialogs
from mlpsim.gui.prediction.activations_dialog import ActivationsDialog
from mlpsim.gui.prediction.answers_dialog import AnswerActions, AnswersDialog
from mlpsim.gui.session import Session
from mlpsim.storage.exporters.answers import write_answers
from mlpsim.storage.model_file import open_model, sizes_without_activations


class _WaitingModel(NamedTuple):
    """A network whose own data is yet to come."""

    path: Path
    model: Model
    run: Run  # what was open meanwhile
    in_place: bool = False  # on the synthetic faces, which only stand in for its data
    showable: bool = True  # or else it only answers


class Models:
    """Opens models and answers new examples. A model that does not fit the data waits for other data."""

    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        self._session, self._dialogs = session, dialogs
        self._waiting: _WaitingModel | None = None

    def open(self, path: Path) -> None:
        """Open a model. If its file lacks the activations, the user is asked for them first."""
        tasks, doing = self._session.tasks, f"Opening {path.name}"

        def open_with(activations: list[str]) -> None:
            tasks.read(doing, lambda _: open_model(path, activations), partial(self._import, path))

        def take(found: Model | list[int]) -> None:
            if isinstance(found, Model):
                self._import(path, found)
            else:
                ActivationsDialog(path.name, found, open_with, self._dialogs.window).open()

        tasks.read(doing, lambda _: sizes_without_activations(path) or open_model(path), take)

    def import_waiting_model(self) -> bool:
        """Put a network that was waiting for its data in place, and return whether one was."""
        waiting, self._waiting = self._waiting, None
        if not waiting or not waiting.showable:
            return False
        before, dataset = self._session.frame.run, self._session.workspace.run.problem.dataset
        if waiting.in_place and (before is not waiting.run or not dataset.image_size):
            return False  # the user has gone on to something else
        self._import(waiting.path, waiting.model, may_wait=False)
        return True

    def answer(self, paths: Sequence[Path]) -> None:
        run = self._session.workspace.run
        if self._waiting and self._waiting.run is run:
            model = run.model() if self._waiting.in_place else self._waiting.model
            about = f"By the network in {self._waiting.path.name}."
        else:
            model, about = run.model(), f"By the {kept_weights(run)}."

        def read(report: Report) -> NewExamples:
            if not model.image_size and is_photo(paths[0]):
                raise InputError(
                    f"This network does not take pictures, so it cannot answer {paths[0].name}. "
                    "To learn from pictures, open the folder that holds them."
                )
            return read_all(model, paths, report)

        self._show_answers(f"Answering {paths[0].name}", read, about)

    def choose_examples(self) -> None:
        if paths := self._dialogs.files("Answer new examples"):
            self.answer(paths)

    def choose_folder_of_examples(self) -> None:
        if folder := self._dialogs.folder():
            self.answer([folder])

    def _show_answers(self, doing: str, read: Callable[[Report], NewExamples], about: str) -> None:
        session, run = self._session, self._session.workspace.run

        def work(report: Report) -> tuple[NewExamples, Prediction, bool]:
            examples = read(report)
            prediction = answer(examples)
            return examples, prediction, scores_test_examples(run, prediction)

        def show(found: tuple[NewExamples, Prediction, bool]) -> None:
            examples, prediction, is_a_look = found
            text = about
            if is_a_look:
                session.workspace.count_look()
                text += " These include test examples, so this counts as a look at the test set."

            def invert() -> None:
                swapped = inverted(examples, prediction.looks_inverted)
                how = f"{about} Inverted {counted(sum(prediction.looks_inverted), 'picture')}."
                self._show_answers("Answering the inverted pictures", lambda _: swapped, how)

            actions = AnswerActions(partial(self._save, prediction), invert, self.answer)
            AnswersDialog(prediction, examples.model.image_size, text, actions, self._dialogs.window).show()

        session.tasks.read(doing, work, show)

    def _import(self, path: Path, model: Model, may_wait: bool = True, run_before: Run | None = None) -> None:
        """Open a model on the open data, or on `run_before`'s split if its examples are new to the model."""
        session, data_is_new = self._session, run_before is not None
        run = run_before or session.workspace.run
        try:
            method_for(model)
        except InputError as error:  # which no other data would mend
            self._waiting = _WaitingModel(path, model, run, showable=False)
            advice = "File › Answer new examples can still use it."
            session.notify(Notice(f"The network in {path.name} cannot be shown. {error} {advice}"))
            return

        def failed(error: InputError) -> None:
            self._waiting, advice = None, "Open the network again once the data is right."
            if may_wait:
                self._waiting = _WaitingModel(path, model, run)
                advice = "Open its data and it is put in place, or use File › Answer new examples."
            session.notify(Notice(f"The network in {path.name} does not fit the open data. {error} {advice}"))

        def taken(new: Run) -> None:
            dataset, elsewhere = new.problem.dataset, model.settings.get("source") != new.experiment.source
            stand_in = dataset.synthetic and dataset.image_size and elsewhere
            self._waiting = _WaitingModel(path, model, new, in_place=True) if stand_in else None
            news = [f"The network in {path.name} is in place, on {dataset.title}."]
            if model.numbered:
                news.append("Its file names no classes, so they are taken in sorted order.")
            news.append(_on_seen_examples(new))
            if new.method.grows:
                news.append("It grows on by cascade correlation.")
            if new.method.joins_members:
                news.append("Raise Members to add more.")
            session.say(" ".join(filter(None, news)))
            poor_fit = warning_if_it_fits_poorly(model, new)
            if not (model.provenance.seen.complete or data_is_new or (model.numbered and dataset.synthetic)):
                notice = _notice_of_unknown_examples(path, new, partial(trust, new))
                session.notify(notice._replace(text=f"{poor_fit} {notice.text}".strip()))
            elif warning := poor_fit or warning_if_none_is_recognized(new.problem, model.provenance.seen):
                session.notify(Notice(warning, False))

        def trust(new: Run) -> None:
            if session.workspace.run.problem.dataset is not new.problem.dataset:
                raise InputError(f"The data has changed since. Open {path.name} again.")
            self._import(path, model, may_wait, run_before=run)

        # Nothing to ask: the examples stay, and Undo brings back the run.
        work = partial(imported_run, model, run, data_is_new=data_is_new)
        session.load(f"Trying {path.name}", work, taken, failed, asking=False)

    def _save(self, prediction: Prediction) -> None:
        if path := self._dialogs.where("Save the answers", {".csv": "CSV table"}, "answers"):
            self._session.write_file(path, partial(write_answers, prediction, path))


def _on_seen_examples(run: Run) -> str:
    """Return a sentence on the examples that the imported network has seen, if there are any."""
    assert run.inherited
    count = int((seen_levels(run.problem, run.inherited.seen) != UNSEEN).sum())
    if not count:
        return ""
    left = counted(len(run.problem.parts["test"]), "example")
    return f"It has seen {count:,} of these examples, and the test set has {left} that it has not."


def _notice_of_unknown_examples(path: Path, run: Run, trust: Callable[[], object]) -> Notice:
    cause = f"{path.name} does not record all the examples that its network learned from"
    if not len(drawn_rows(run.problem)):
        return Notice(f"{cause}. Its scores are fair only if it never saw your held-out files.", False)
    text = f"{cause}, so none is held out at random: a score on its own examples would be too good."
    return Notice(text, False, "It has seen none of these", trust)
