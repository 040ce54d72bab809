"""What the views of one example's steps share."""

from functools import lru_cache

from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Canvas


@lru_cache(maxsize=1)  # so the example is traced once for all of them
def stage_of(frame: Frame) -> CurrentStage:
    return CurrentStage(frame.evaluation, frame.display, frame.example, frame.unit, frame.probe)


class StepsCanvas(Canvas):
    current: CurrentStage

    def prepare(self, frame: Frame) -> None:
        self.current = stage_of(frame)
