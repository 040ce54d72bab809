"""The Grow tab for C2FS."""

from functools import partial

from mlpsim.experiment.c2fs.baselines import compare, known_comparison
from mlpsim.experiment.c2fs.rounds import rounds_done, show_previous_round, show_round
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Arrangement, Bar, Page
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import Task
from mlpsim.gui.views.c2fs.baselines import BaselinesView
from mlpsim.gui.views.c2fs.chosen import ChosenView
from mlpsim.gui.views.c2fs.rounds import RoundsView
from mlpsim.gui.views.c2fs.scores import ScoresView
from mlpsim.gui.views.c2fs.shares import SplitSharesView
from mlpsim.gui.widgets import STRETCH, button, row


class RoundsBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._task: Task | None = None
        self._previous = button("Previous round", self._go_back, about="Looks back a round. Nothing is lost.")
        self._next = button(
            "Next round",
            partial(session.attempt, self._go_on),
            about="Trains to the end of this round, or while you look back, shows the next one.",
        )
        self._compare = button(
            "Run baselines",
            self._run_baselines,
            about="Trains C2FS, gain ratio, a wrapper and cascade correlation on all inputs, in the "
            "background and on this split. Your run is left as it is, and the test set stays sealed.",
        )
        control = Display.controls()["baselines"]
        self._shown = button(control.label, self._toggle, "chip", control.help)
        self._shown.setCheckable(True)
        named = {"previous-round": self._previous, "next-round": self._next}
        for name, each in {
            **named,
            "compare-baselines": self._compare,
            "show-baselines": self._shown,
        }.items():
            each.setObjectName(name)
        row(self._previous, self._next, STRETCH, self._shown, self._compare, on=self)

    def refresh(self) -> None:
        frame, locked = self.session.frame, self.session.workspace.locked
        can_train = not frame.run.stop_reason and "step" not in locked
        self._previous.setEnabled(frame.run.begun and "previous-round" not in locked)
        self._next.setEnabled((can_train or frame.project.future is not None) and "next-round" not in locked)
        held = "compare-baselines" in locked or {"train", "step"} <= locked
        self._compare.setEnabled(not held and not self._comparing)
        self._shown.setChecked(frame.display.baselines)

    @property
    def _comparing(self) -> bool:
        return self._task is not None and not (self._task.cancelled or self._task.future.done())

    def _go_back(self) -> None:
        self.session.trainer.pause()
        show_previous_round(self.session.workspace)

    def _go_on(self) -> None:
        workspace, done = self.session.workspace, rounds_done(self.session.workspace.run)
        if workspace.project.future:
            show_round(workspace, done + 1)
        else:
            self.session.step_until(lambda run: rounds_done(run) > done)

    def _toggle(self) -> None:
        self.session.workspace.show({"baselines": self._shown.isChecked()})

    def _run_baselines(self) -> None:
        workspace, run = self.session.workspace, self.session.workspace.run
        workspace.show({"baselines": known_comparison(run) is not None})
        if not workspace.display.baselines:
            self._task = self.session.tasks.begin(
                "Training the baselines", partial(compare, run), lambda _: self._show_comparison()
            )

    def _show_comparison(self) -> None:
        workspace = self.session.workspace
        if workspace.display.baselines:  # the view is open and empty, and only a new frame would fill it
            self.session.refresh_frame()
        workspace.show({"baselines": True})


def _arrange(frame: Frame) -> Arrangement:
    large = "baselines" if frame.display.baselines else "cascade"
    if frame.kind == "image":
        rows = [(58, {"scores": 48, large: 52}), (42, {"rounds": 44, "chosen": 32, "shares": 24})]
        return Arrangement("grow c2fs image", rows)
    rows = [(48, {"scores": 74, "chosen": 26}), (52, {"rounds": 34, large: 42, "shares": 24})]
    return Arrangement("grow c2fs", rows)


PAGE = Page(
    _arrange,
    {
        "scores": ScoresView,
        "rounds": RoundsView,
        "chosen": ChosenView,
        "shares": SplitSharesView,
        "baselines": BaselinesView,
    },
    lambda _: RoundsBar,
)
