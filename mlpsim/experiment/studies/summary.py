"""A study as plain data, for JSON and CSV."""

import math
from typing import Any

from mlpsim.experiment.studies.statistics import compare, verdict
from mlpsim.experiment.studies.study import Study


def row_name(study: Study, row: int) -> str:
    return (
        ", ".join(f"{key.replace('_', ' ')} {text}" for key, text in study.plan.rows[row].items()) or "as set"
    )


def summary(study: Study, measure: str | None = None) -> dict[str, Any]:
    """What `mlpsim study --json` prints."""
    plan, measure = study.plan, measure or study.usual_measure
    best = study.best_row(measure)
    rows = []
    for row, texts in enumerate(plan.rows):
        rows.append(
            {
                "settings": plan.base.updated(texts).model_dump(mode="json", include=set(texts)),
                "runs": len(study.of_row(row)),
                "diverged": study.diverged(row),
                "train": _scores(study, row, training=True),
                "validation": _scores(study, row, training=False) if study.held_out else None,
                "against_best": None if best is None or row == best else _against(study, row, best, measure),
            }
        )
    return {
        "rows": rows,
        "best": best,
        "measure": measure,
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
        "verdict": verdict(found, row_name(study, row), row_name(study, best)),
    }


def _scores(study: Study, row: int, training: bool) -> dict[str, float | None]:
    return {
        f"{measure}_{name}": _finite(value)
        for measure in ("error", "accuracy")
        for name, value in study.spread(row, measure, training)._asdict().items()
    }


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def table(study: Study, measure: str | None = None) -> list[list[str]]:
    """For people to read, with the heads first."""
    found = summary(study, measure)
    split, percents = "validation" if study.held_out else "train", found["measure"] == "accuracy"
    name = "Held-out" if study.plan.folds else "Validation" if study.held_out else "Training"
    lines = [
        ["Settings", "Runs", f"{name} error", "Accuracy", f"{found['measure'].title()} against the best", "p"]
    ]
    for place, row in enumerate(found["rows"]):
        scores, against = row[split], row["against_best"] or {}
        gap = "best" if place == found["best"] else _figure(against.get("difference"), percents, "+")
        if interval := against.get("interval"):
            gap += f" ({_figure(interval[0], percents, '+')} to {_figure(interval[1], percents, '+')})"
        spreads = [
            " ± ".join(
                _figure(n, kind == "accuracy")
                for n in (scores[f"{kind}_mean"], scores[f"{kind}_sd"])
                if n is not None
            )
            or "–"
            for kind in ("error", "accuracy")
        ]
        runs = f"{row['runs']:,}" + f" ({row['diverged']} diverged)" * bool(row["diverged"])
        p_value = (against["untested"] or f"{against['p_value']:.2g}") if against else ""
        lines.append([row_name(study, place), runs, *spreads, gap, p_value])
    return lines


def _figure(value: float | None, percent: bool, sign: str = "") -> str:
    return "–" if value is None else format(value, f"{sign}.1%" if percent else f"{sign}.3g")
