"""Diagnoses a run while it trains, at most once a second, and keeps the verdict from flickering."""

import math

from mlpsim.experiment.diagnosis.diagnose import diagnose, explained_elsewhere, why_unjudged
from mlpsim.experiment.diagnosis.finding import Diagnosis
from mlpsim.experiment.run import Run

SECONDS_BETWEEN_LOOKS = 1.0
_CHECKING = "Checking the run…"


class DiagnosisMonitor:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.diagnosis: Diagnosis | None = None
        self._latest: Diagnosis | None = None
        self._why_unjudged = _CHECKING
        self._judged: Run | None = None
        self._when = -math.inf

    @property
    def why_unjudged(self) -> str:
        """Return why the run cannot be called sound although `diagnosis` is None, or an empty string."""
        return _CHECKING if self._latest else self._why_unjudged

    def follow(self, run: Run, moving: bool, now: float) -> None:
        """Judge the run: at once if it is at rest, and by two equal verdicts in a row if it is `moving`."""
        if not run.begun or explained_elsewhere(run):
            self.forget()
            return
        judged = self._judged
        if judged and (run.changes != judged.changes or run.interventions != judged.interventions):
            self.forget()  # the verdict was on other settings
        if moving and now - self._when < SECONDS_BETWEEN_LOOKS:
            return
        before = self._latest
        if run is not self._judged:
            self._latest, self._judged = diagnose(run), run
            self._why_unjudged = why_unjudged(run)
        self._when = now
        if not moving or (before and before.fault) == (self._latest and self._latest.fault):
            self.diagnosis = self._latest
