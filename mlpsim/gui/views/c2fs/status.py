"""Describes how far a C2FS run has come, for its views."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.c2fs.rounds import record_of, relevant_inputs, show_round
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.learning.c2fs.record import SelectionRecord
from mlpsim.network.activations import Floats

NOT_C2FS = "This view is for runs of C2FS."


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
        if self.image_size:
            return [name.replace("row ", "r").replace(" column ", " c") for name in names]
        return names

    @cached_property
    def relevant(self) -> list[int]:
        return relevant_inputs(self.frame.run)

    @cached_property
    def chosen(self) -> list[int]:
        return self.record.in_order(self.record.rounds[-1].inputs)

    @property
    def image_size(self) -> tuple[int, int] | None:
        """The picture's width and height, if the network's inputs are pixels."""
        problem = self.frame.problem
        return problem.dataset.image_size if problem.scaling.axes is None else None

    @property
    def uses_gain_ratio(self) -> bool:
        """Whether the scores are gain ratios, which never change."""
        return len(self.record.merits) > 0

    @property
    def winner(self) -> int | None:
        record = self.record
        won = record.done and not record.race and (self.uses_gain_ratio or record.gained(record.done))
        return record.rounds[-1].winner if won else None

    @cached_property
    def errors(self) -> Floats:
        """Each input's RMSE: on the stopping set while the race is on, then on the selection set."""
        if not (race := self.record.race):
            return self.record.rounds[-1].scores
        errors = np.full(self.frame.evaluation.network.inputs, np.nan)
        errors[race.tried] = race.errors
        return errors

    @cached_property
    def scores(self) -> Floats:
        """How far each input lowers that RMSE, or its gain ratio. NaN if it was not tried."""
        if self.uses_gain_ratio:
            return self.record.merits
        before = self.record.rounds[max(self.record.done - 1, 0)].rmse
        if self.record.race:
            outputs = self.frame.run.state.network.sizes[-1]
            before = (2 * self.frame.run.state.latest.scores.validation_error / outputs) ** 0.5
        return before - self.errors

    def heading(self) -> tuple[str, str]:
        """Return the title and caption of the scores."""
        if self.uses_gain_ratio:
            return "Gain ratios", "each input alone, on the training set"
        if race := self.record.race:
            epochs = self.frame.run.experiment.round_epochs
            return f"Round {self.record.done + 1}", f"epoch {race.age} of {epochs}: fall in stopping RMSE"
        if not self.record.done:
            return "Scores", "each round tries every input"
        if self.winner is None:
            return f"Round {self.record.done}", "no winner: no input lowers the selection RMSE"
        return f"Round {self.record.done}", f"{self.names[self.winner]} wins: fall in selection RMSE"

    def about_input(self, place: int, _: QPointF) -> str:
        remarks = ["chosen"] if place in self.chosen else []
        name = self.describe(place, *(["the winner"] if place == self.winner else remarks))
        if np.isnan(score := float(self.scores[place])):
            return f"{name}\nnot tried"
        result = f"gain ratio {number(score)}"
        if not self.uses_gain_ratio:
            split = "stopping" if self.record.race else "selection"
            way = "down" if score >= 0 else "up"
            result = f"{split} RMSE {error_text(float(self.errors[place]))}, {way} {number(abs(score), 2)}"
        return f"{name}\n{result}\nrank {int((self.scores > score).sum()) + 1:,}"

    def describe(self, place: int, *remarks: str) -> str:
        """Return an input's name with these remarks, and whether it is truly relevant, if that is known."""
        parts = [self.frame.evaluation.model.scaled_names[place], *remarks]
        if self.relevant:
            parts.append("truly relevant" if place in self.relevant else "a decoy")
        return ", ".join(parts)

    def round_spot(self, view: Canvas, round_number: int, rect: QRectF) -> Spot:
        """Return a spot that describes a round, and rewinds to it when clicked."""
        rewind = partial(view.edit, partial(show_round, number=round_number))
        return Spot(("round", round_number), rect, partial(self._about_round, round_number), rewind)

    def _about_round(self, round_number: int, _: QPointF) -> str:
        each = self.whole.rounds[round_number]
        lines = [f"Round {round_number}: {self.describe(each.winner) if round_number else 'no connections'}"]
        if round_number and not self.whole.gained(round_number):
            lines.append("It was installed, but gained nothing.")
        lines.append(f"{counted(len(each.inputs), 'input')}, selection RMSE {error_text(each.rmse)}")
        if round_number == self.whole.kept:
            lines.append("Kept: the smallest network within one standard error of the lowest.")
        return "\n".join([*lines, "Click to look back at it."])


class SelectionView(Canvas):
    """A view of C2FS. Its `status` is None for a run of any other method."""

    def prepare(self, frame: Frame) -> None:
        self.status = SelectionStatus.of(frame)

    def empty_text(self) -> str:
        return "" if self.status else NOT_C2FS
