"""Carries out the Prune tab's commands, and has the weights ranked in the background."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError
from mlpsim.experiment import pruning
from mlpsim.experiment.run import Run
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import READ
from mlpsim.learning.pruning.surgeon import why_too_large

Result = TypeVar("Result")
_RANKING = "ranking"  # a task's key; pruning itself has READ, since its result replaces the run
_AT_ONCE = 1e8  # examples times weights that can be scored between two frames


class PruningController:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._ranking: tuple[object, ...] = ()  # describes the ranking that was begun and has not arrived
        self.pending_count: int | None = None  # of a removal that is still being worked out

    @property
    def busy(self) -> bool:
        return self._session.tasks.is_busy(READ)

    @property
    def ranking_cancelled(self) -> bool:
        """Whether the user cancelled the ranking, which then waits to be asked for."""
        return bool(self._ranking) and not self._session.tasks.is_busy(_RANKING)

    def keep_ranked(self, again: bool = False) -> None:
        """Begin the analysis that the views need, once the network is not changing."""
        session = self._session
        if not self.busy:
            self.pending_count = None
        analysis, order = pruning.analysis_before_cut(session.frame.run), session.frame.display.prune_order
        request = analysis.network, analysis.problem, analysis.cross_entropy, *analysis.compared(order)
        if again or session.trainer.running or request != self._ranking:
            session.tasks.cancel_key(_RANKING)
            self._ranking = ()
        if not (self._ranking or self.busy or session.trainer.running or analysis.is_complete(order)):
            self._ranking = request
            work = partial(analysis.complete, order)
            session.tasks.begin("Ranking the weights", work, self._show_ranking, _RANKING)
            session.announce()

    def remove(self, count: int, gesture: object = None) -> None:
        """Remove or restore weights in the chosen order, until `count` are gone."""
        run, order = self._paused_run(), self._session.frame.display.prune_order
        analysis = pruning.analysis_before_cut(run)
        examples = len(run.problem.train) + len(run.problem.validation)
        if count < analysis.gone:
            self._session.say("Only Undo restores weights that were removed before the last training.")

        def finish(after: Run) -> None:
            if self._apply(run, after, gesture) and count > analysis.gone:
                self._session.say(pruning.pruning_status(after))

        is_quick = examples * sum(weights.size for weights in analysis.network.weights) < _AT_ONCE
        if is_quick and pruning.is_ranked(run, order) and not self.busy:
            finish(pruning.removed_to(run, order, count))
        else:
            self._begin("Removing weights", partial(pruning.removed_to, run, order, count), finish)
            self.pending_count = count

    def choose_order(self, order: str) -> None:
        """Change the order, and choose anew the weights that were removed since the last training."""
        run = self._session.frame.run
        if order == "obs" and (reason := why_too_large(pruning.analysis_before_cut(run).network)):
            raise InputError(reason)
        self._session.notify(None)
        self._session.show({"prune_order": order})
        if pruning.pruning_history_of(run).uncut:
            self.remove(pruning.removed(run))
        elif pruning.removed(run):
            self._session.say("The removed weights stay removed. This order chooses the next ones.")

    def retrain(self) -> None:
        run = self._paused_run()

        def finish(after: Run) -> None:
            if self._apply(run, after):
                self._session.say(f"Retrained for {pruning.retraining_epochs(run):,} epochs.")

        self._begin("Retraining", partial(pruning.retrained, run, None), finish)

    def prune_and_retrain(self) -> None:
        """Run each round as a task of its own, so that the window shows it and Cancel keeps those before."""
        run, display, gesture = self._paused_run(), self._session.frame.display, object()
        current_report: Report = no_report
        rounds = pruning.rounds(
            run, display.prune_order, display.goal_share, report=lambda done: current_report(done)
        )

        def next_round(report: Report) -> Run | None:
            nonlocal current_report
            current_report = report
            return next(rounds, None)

        def finish(before: Run, after: Run | None) -> None:
            if after is None:
                why = " Removing more made the network worse." if display.goal_share is None else ""
                self._session.say(f"Stopped with {pruning.share_removed(before):.0%} removed.{why}")
            elif after is before or self._apply(before, after, gesture):
                self._begin("Pruning and retraining", next_round, partial(finish, after))

        finish(run, run)

    def undo(self) -> None:
        self._session.tasks.cancel_key(READ)
        self._paused_run()
        self._session.edit(self._session.frame, lambda workspace: workspace.undo())

    def _paused_run(self) -> Run:
        self._session.trainer.pause()
        self._session.refresh_frame()
        return self._session.frame.run

    def _begin(self, label: str, work: Callable[[Report], Result], done: Callable[[Result], object]) -> None:
        self.pending_count = None
        self._session.tasks.begin(label, work, done, READ)

    def _apply(self, before: Run, after: Run, gesture: object = None) -> bool:
        """Replace the run and return True, unless it has been trained or edited while the work went on."""
        self._session.refresh_frame()
        if self._session.frame.run is not before:
            self._session.say("The network changed during the pruning, so the pruning was discarded.")
            return False
        command = partial(pruning.apply, change=lambda _: after, gesture=gesture)
        return self._session.edit(self._session.frame, command)

    def _show_ranking(self, _: None) -> None:
        self._ranking = ()
        self._session.redraw()
