"""Summarizes a study as plain data for JSON, and as a table of text."""

import math
from typing import Any

from mlpsim.experiment.studies.statistics import compare, verdict
from mlpsim.experiment.studies.study import MEASURE_NAMES, Study


def summary(study: Study, measure: str | None = None) -> dict[str, Any]:
    """Return what `mlpsim study --json` prints."""
    plan, measure = study.plan, measure or study.usual_measure
    best = study.best_row(measure)
    rows = [
        {
            "settings": plan.base.updated(texts).model_dump(mode="json", include=set(texts)),
            "runs": len(study.of_row(row)),
            "diverged": study.diverged(row),
            "train": _scores(study, row, training=True),
            "validation": _scores(study, row, training=False) if study.held_out else None,
            "against_best": None if best is None or row == best else _against(study, row, best, measure),
        }
        for row, texts in enumerate(plan.rows)
    ]
    return {
        "rows": rows,
        "best": best,
        "measure": measure,
        "positive": study.positive,
        "folds": plan.folds,
        "seeds": plan.seeds,
        "notes": list(study.notes),
    }


def _against(study: Study, row: int, best: int, measure: str) -> dict[str, Any]:
    found = compare(study, row, best, measure)
    return {
        "difference": _finite(found.difference),
        "interval": found.interval,
        "p_value": found.p_value,
        "untested": found.untested,
        "verdict": verdict(found, study.plan.row_name(row), study.plan.row_name(best)),
    }


def _scores(study: Study, row: int, training: bool) -> dict[str, float | None]:
    return {
        f"{measure}_{name}": _finite(value)
        for measure in ("error", "accuracy", *study.class_measures)
        for name, value in study.spread(row, measure, training)._asdict().items()
    }


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def table(study: Study, measure: str | None = None) -> list[list[str]]:
    """Return the summary as lines of text cells, beginning with the column headings."""
    found = summary(study, measure)
    measure, error_heading = str(found["measure"]), f"{study.scored_on.capitalize()} error"
    columns = {"error": error_heading, "accuracy": "Accuracy"}
    columns.setdefault(measure, _as_heading(study.measure_name(measure)))
    lines = [
        [
            "Settings",
            "Runs",
            *columns.values(),
            f"{_as_heading(MEASURE_NAMES[measure])} against the best",
            "p",
        ]
    ]
    for place, row in enumerate(found["rows"]):
        runs, gap, p_value = f"{row['runs']:,}", "best" if place == found["best"] else "–", ""
        if row["diverged"]:
            runs += f" ({row['diverged']} diverged)"
        if against := row["against_best"]:
            gap = _figure(against["difference"], measure, "+")
            p_value = against["untested"] or f"{against['p_value']:.2g}"
            if against["interval"]:
                low, high = (_figure(end, measure, "+") for end in against["interval"])
                gap += f" ({low} to {high})"
        spreads = [_spread_text(study, place, each) for each in columns]
        lines.append([study.plan.row_name(place), runs, *spreads, gap, p_value])
    return lines


def _as_heading(name: str) -> str:
    return name[:1].upper() + name[1:]


def _spread_text(study: Study, row: int, measure: str) -> str:
    known = filter(math.isfinite, study.spread(row, measure))
    return " ± ".join(_figure(value, measure) for value in known) or "–"


def _figure(value: float | None, measure: str, sign: str = "") -> str:
    if value is None:
        return "–"
    return f"{value:{sign}.3g}" if measure == "error" else f"{value:{sign}.1%}"
