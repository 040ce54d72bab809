"""Where a C2FS run stands, as its views need it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlpsim.experiment.c2fs.rounds import record_of, relevant_inputs
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.learning.c2fs.record import SelectionRecord
from mlpsim.network.activations import Floats

ELSEWHERE = "This view is for runs of C2FS."


@dataclass(frozen=True, eq=False)
class SelectionStatus:
    frame: Frame
    record: SelectionRecord  # as far as the moment on show
    whole: SelectionRecord  # with the later rounds too, while looking back

    @classmethod
    def of(cls, frame: Frame) -> "SelectionStatus | None":
        record, whole = record_of(frame.run), record_of(frame.project.whole_run)
        return cls(frame, record, whole) if record and whole else None

    @cached_property
    def names(self) -> list[str]:
        names = self.frame.evaluation.model.short_names
        return (
            [name.replace("row ", "r").replace(" column ", " c") for name in names] if self.picture else names
        )

    @cached_property
    def relevant(self) -> list[int]:
        return relevant_inputs(self.frame.run)

    @cached_property
    def chosen(self) -> list[int]:
        return self.record.in_order(self.record.rounds[-1].inputs)

    @property
    def picture(self) -> tuple[int, int] | None:
        """The width and height, if the network's inputs are pixels."""
        problem = self.frame.problem
        return problem.dataset.image_size if problem.scaling.axes is None else None

    @property
    def ranked(self) -> bool:
        """Whether the scores are gain ratios, which never change."""
        return len(self.record.merits) > 0

    @property
    def winner(self) -> int | None:
        record = self.record
        won = record.done and not record.race and (self.ranked or record.gained(record.done))
        return record.rounds[-1].winner if won else None

    @cached_property
    def errors(self) -> Floats:
        """Each input's RMSE: on the stopping set while the race is on, then on the selection set."""
        if not (race := self.record.race):
            return self.record.rounds[-1].scores
        errors = np.full(len(self.names), np.nan)
        errors[race.tried] = race.errors
        return errors

    @cached_property
    def scores(self) -> Floats:
        """How far each input lowers that RMSE, or its gain ratio. NaN if it was not tried."""
        if self.ranked:
            return self.record.merits
        before = self.record.rounds[max(self.record.done - 1, 0)].rmse
        if self.record.race:
            outputs = self.frame.run.state.network.sizes[-1]
            before = (2 * self.frame.run.state.latest.scores.validation_error / outputs) ** 0.5
        return before - self.errors

    def truth(self, place: int) -> str:
        return "" if not self.relevant else "truly relevant" if place in self.relevant else "a decoy"


class SelectionView(Canvas):
    standing: SelectionStatus | None
    throttle_redraw = True

    def present(self, frame: Frame) -> None:
        self.standing = SelectionStatus.of(frame)
        super().present(frame)
