"""The Prune tab's commands, and the work that they do in the background."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment import pruning
from mlpsim.experiment.run import Run
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import Task
from mlpsim.learning.pruning.surgeon import why_too_large

Result = TypeVar("Result")
_AT_ONCE = 1e8  # examples times weights that can be scored between two frames


class PruningController:
    def __init__(self, session: Session) -> None:
        self._session, self._workspace = session, session.workspace
        self._task: Task | None = None
        self._ranking: Task | None = None
        self._request: tuple[object, ...] = ()  # what that is a ranking of
        self.wanted: int | None = None  # the count of a removal that is still being worked out

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.cancelled

    @property
    def unranked(self) -> bool:
        """The user cancelled the ranking, so it waits to be asked for."""
        return self._ranking is not None and self._ranking.cancelled

    def keep_ranked(self, again: bool = False) -> None:
        """Has the findings that the views need worked out, once the network is at rest."""
        session = self._session
        study, order = pruning.study_of(session.frame.run), session.frame.display.prune_order
        request = study.network, study.problem, study.cross_entropy, *study.compared(order)
        if session.trainer.running or study.is_complete(order):
            self._request, self._ranking = (), None
        elif not self.busy and (again or self._request != request):

            def work(report: Report) -> None:
                def unless_stale(fraction: float) -> None:
                    report(fraction)
                    if self._request is not request:
                        raise Cancelled

                with suppress(Cancelled):
                    study.complete(order, unless_stale)

            self._request = request
            self._ranking = session.tasks.begin("Ranking the weights", work, self._redraw)
            session.announce()

    def remove(self, count: int, gesture: object = None) -> None:
        self._workspace.check_unlocked("remove")
        self._remove(self._workspace.display.prune_order, count, gesture)

    def choose(self, order: str) -> None:
        """The weights removed since the last training are chosen anew."""
        self._workspace.check_unlocked("remove-by")
        run = self._workspace.run
        if order == "obs" and (reason := why_too_large(pruning.study_of(run).network)):
            raise InputError(reason)
        self._session.notify(None)
        self._workspace.show({"prune_order": order})
        if pruning.past_of(run).uncut:
            self._remove(order, pruning.removed(run), None)
        elif pruning.removed(run):
            self._session.say("The holes so far stay as they are. This order chooses the next ones.")

    def retrain(self) -> None:
        self._workspace.check_unlocked("retrain")
        run = self._at_rest()

        def take(after: Run) -> None:
            if self._take(run, after, None):
                self._session.say(f"Retrained for {pruning.retraining_epochs(run):,} epochs.")

        self._begin("Retraining", partial(pruning.retrained, run, None), take)

    def loop(self) -> None:
        """Each round is a task of its own, so that the window shows it and Cancel keeps those before."""
        self._workspace.check_unlocked("prune-loop")
        run, display, gesture = self._at_rest(), self._workspace.display, object()
        reports: list[Report] = [no_report]
        rounds: Iterator[Run] = pruning.rounds(
            run, display.prune_order, display.goal_share, report=lambda fraction: reports[0](fraction)
        )

        def work(report: Report) -> Run | None:
            reports[0] = report
            return next(rounds, None)

        def take(before: Run, after: Run | None) -> None:
            if after is None:
                why = "The next round hurt, so it was dropped." if display.goal_share is None else ""
                self._session.say(f"Stopped with {pruning.share_removed(before):.0%} removed. {why}".strip())
            elif after is before or self._take(before, after, gesture):
                self._begin("Pruning and retraining", work, partial(take, after))

        take(run, run)

    def _remove(self, order: str, count: int, gesture: object) -> None:
        run = self._at_rest()
        study, problem = pruning.study_of(run), run.problem
        work = (len(problem.train) + len(problem.validation)) * sum(w.size for w in study.network.weights)
        if count < study.gone:
            self._session.say("Weights that went before the last training come back only with Undo.")

        def take(after: Run) -> None:
            if self._take(run, after, gesture) and count > study.gone:
                self._session.say(pruning.standing(after))

        if pruning.is_ranked(run, order) and work < _AT_ONCE and not self.busy:
            take(pruning.removed_to(run, order, count))
            return
        self._begin("Removing weights", partial(pruning.removed_to, run, order, count), take)
        self.wanted = count

    def _at_rest(self) -> Run:
        self._session.trainer.pause()
        return self._workspace.run

    def _begin(self, label: str, work: Callable[[Report], Result], done: Callable[[Result], object]) -> None:
        def finish(result: Result) -> None:
            self._task = None
            done(result)

        def fail(error: InputError) -> None:
            self._task = None
            raise error

        self.wanted = None
        self._task = self._session.tasks.read(label, work, finish)
        self._task.failed = fail

    def _take(self, before: Run, after: Run, gesture: object) -> bool:
        """Unless the run has changed meanwhile."""
        if self._workspace.run is not before:
            self._session.say("The network changed meanwhile, so that pruning was dropped.")
            return False
        pruning.apply(self._workspace, lambda _: after, gesture)
        return True

    def _redraw(self, _: None) -> None:
        self._session.refresh_frame()
