"""The Grow tab's controls for C2FS."""

from functools import partial

from mlpsim.experiment.c2fs.baselines import Comparison, compare, known_comparison
from mlpsim.experiment.c2fs.rounds import rounds_done, show_previous_round, show_round
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import STRETCH, row

_TASK_KEY = "baselines"
_ABOUT_BASELINES = (
    "Trains C2FS, gain ratio, a wrapper and cascade correlation on all inputs, in the "
    "background and on this split. Your run is left as it is, and the test set stays sealed."
)


class RoundsBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        about = "Shows the network as it was one round earlier. Nothing is lost."
        self._previous = self.add_command("previous-round", "Previous round", show_previous_round, about, "")
        about = "Trains to the end of this round. If an earlier round is on show, it shows the next one."
        self._next = self.add_button("next-round", "Next round", self._go_on, about, role="")
        self._compare = self.add_button(
            "compare-baselines", "Run baselines", self._run_baselines, _ABOUT_BASELINES, role=""
        )
        row(self._previous, self._next, STRETCH, self.add_option_switch("baselines"), self._compare, on=self)

    def refresh(self) -> None:
        frame, locked = self.session.frame, self.session.frame.locked
        can_train = not frame.run.stop_reason and "step" not in locked
        self._previous.setEnabled(frame.run.begun and "previous-round" not in locked)
        self._next.setEnabled((can_train or frame.project.future is not None) and "next-round" not in locked)
        is_locked = "compare-baselines" in locked or {"train", "step"} <= locked
        self._compare.setEnabled(not is_locked and not self.session.tasks.is_busy(_TASK_KEY))

    def _go_on(self) -> None:
        done = rounds_done(self.session.frame.run)
        if self.session.frame.project.future:
            self.edit(partial(show_round, number=done + 1))
        else:
            self.session.step_until(lambda run: rounds_done(run) > done)

    def _run_baselines(self) -> None:
        run = self.session.frame.run
        self.session.show({"baselines": known_comparison(run) is not None})
        if not self.session.frame.display.baselines:
            self.session.tasks.begin("Training the baselines", partial(compare, run), self._show, _TASK_KEY)

    def _show(self, _: Comparison) -> None:
        self.session.show({"baselines": True})
        self.session.redraw()  # the view may have been open, and empty, already
