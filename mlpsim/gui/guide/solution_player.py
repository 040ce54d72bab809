"""Carries out Show me: a solution's actions, one by one, at a pace that can be watched."""

from collections.abc import Sequence
from functools import partial

from mlpsim.errors import InputError
from mlpsim.gui.editor import Notice
from mlpsim.gui.session import Session
from mlpsim.walkthroughs.actions import Action


class SolutionPlayer:
    def __init__(self, session: Session, actions: Sequence[Action]) -> None:
        self._session, self._actions = session, list(actions)
        self._goal: float | None = None  # the examples presented once the training in hand is over
        self.interrupted = False
        self._cut_short = False  # whether work in the background was cancelled, or failed

    def advance(self) -> bool:
        """Begin the next action once the window is at rest. Return False if it is over or interrupted."""
        session, run = self._session, self._session.workspace.run
        self.interrupted = self._goal is not None and run.presented < self._goal and not run.stop_reason
        self.interrupted |= self._cut_short
        if self.interrupted or not self._actions:
            return False
        action, self._goal = self._actions.pop(0), None
        try:
            if action.trains:
                steps = action.steps(run)
                self._goal = float("inf") if steps is None else run.presented + steps
                session.trainer.train(steps)
            elif action.name == "set":  # which may read data, and so goes through the background
                session.change(action.value)
            elif action.slow:
                self._in_background(action)
            else:
                action.perform(session.workspace)
        except InputError as error:
            session.notify(Notice(str(error)))
            self.interrupted = True
        return not self.interrupted

    def _in_background(self, action: Action) -> None:
        workspace = self._session.workspace
        scratch, self._cut_short = workspace.copy(), True

        def take(_: None) -> None:
            workspace.become(scratch)
            self._cut_short = False

        self._session.tasks.read(action.describe().capitalize(), partial(action.perform, scratch), take)
