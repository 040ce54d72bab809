"""Writes a diagnosis as plain data for JSON, and in words."""

from typing import Any

from mlpsim.experiment.diagnosis.diagnose import diagnose, why_unjudged
from mlpsim.experiment.diagnosis.finding import Cure
from mlpsim.experiment.run import Run


def diagnosis_summary(run: Run) -> dict[str, Any] | None:
    """Return the run's likeliest fault with its best cure, or None if no fault is named."""
    found = diagnose(run)
    if found is None:
        return None
    texts = {key: getattr(found, key) for key in ("fault", "title", "evidence", "reason")}
    cure = found.cure()
    return {**texts, "cure": _cure_summary(cure, run) if cure else None}


def diagnosis_text(run: Run) -> str:
    """Return the fault with its evidence and reason, or else that none was found or looked for."""
    if found := diagnose(run):
        return f"{found.title}. {found.evidence} {found.reason}"
    return why_unjudged(run) or "No fault found."


def _cure_summary(cure: Cure, run: Run) -> dict[str, Any]:
    settings = run.experiment.updated(cure.changes).model_dump(mode="json", include=set(cure.changes))
    return {"label": cure.label, "settings": settings, "restarts": cure.restarts}
