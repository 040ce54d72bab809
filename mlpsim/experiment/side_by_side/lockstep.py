"""Trains the runs of a project in step with each other. A project has one run, or two side by side."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mlpsim.experiment import pace
from mlpsim.experiment.run import Run, Train, train_here


@dataclass(frozen=True)
class Lockstep:
    """Runs that go through their epochs together. Each is exactly the run that it would be alone.

    A run that is ahead waits for the other, and a run that has stopped holds nothing up.
    """

    runs: tuple[Run, ...]
    epoch_steps: int  # the steps that make an epoch, since the runs' training sets can differ in size

    @property
    def going(self) -> list[Run]:
        """The runs that have not stopped."""
        return [run for run in self.runs if not run.stop_reason]

    @property
    def presented(self) -> int:
        """The steps that all runs which go on have taken, or the most of any once all have stopped."""
        if going := self.going:
            return min(map(self._steps_taken, going))
        return max(map(self._steps_taken, self.runs))

    @property
    def position(self) -> int:
        """The steps that have been taken in the present epoch."""
        return self.presented % self.epoch_steps

    def steps_per_second(self, speed: int) -> float:
        """Return the pace at this position of the slider. The slower run sets it while that goes on."""
        return min(
            pace.examples_per_second(speed, run) * self.epoch_steps / len(run.problem.train)
            for run in self.going or self.runs
        )

    def advanced(self, steps: int, train: Train = train_here) -> "Lockstep":
        """Return the runs after `steps` more steps. Each rounds up to its whole batches, or stops."""
        goal, runs = self.presented + steps, []
        for run in self.runs:
            examples = -(-goal * len(run.problem.train) // self.epoch_steps) - run.presented
            runs.append(run.advanced(examples, train) if examples > 0 else run)
        return replace(self, runs=tuple(runs))

    def finished(self, watch: Callable[[Run], None] | None = None) -> "Lockstep":
        """Return the runs trained until each stops. `watch` is called as in `Run.finished`."""
        return replace(self, runs=tuple(run.finished(watch) for run in self.runs))

    def _steps_taken(self, run: Run) -> int:
        return run.presented * self.epoch_steps // len(run.problem.train)
