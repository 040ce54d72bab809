"""A view that training in the workbench leaves alone, unless it changes what the view shows."""

from mlpsim.experiment.studies.current_study import study_of
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Canvas


class Steady(Canvas):
    _made_of: object = None

    def sources(self, frame: Frame) -> object:
        """Everything that it reads. The usual ones are those of a study's view."""
        return study_of(frame.project, frame.display), frame.display, frame.problem, frame.run.experiment

    def work_out(self, frame: Frame) -> None:
        """Called before it is drawn, whenever the sources have changed."""

    def present(self, frame: Frame) -> None:
        self.frame = frame
        if (sources := self.sources(frame)) != self._made_of:
            self.work_out(frame)
            self._made_of = sources
            super().present(frame)
