"""Writes a project, or the figures collected from several, as one HTML page that needs no other file."""

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from html import escape
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from mlpsim.data.problem import Score
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.experiment.studies.summary import table as study_table
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.comparison_summary import STUDY_LEGEND, ComparisonSummary, study_notes
from mlpsim.storage.experiment_summary import SCORE_HEADS, ExperimentSummary, setting_text, summarize
from mlpsim.storage.figure_collection import CollectedFigure, comparisons_in, experiment_numbers, origins

PIXEL_RATIO = 2  # a figure's pixels for each pixel of the page
_HALF_PAGE = 420
_NOT_APPLICABLE = "–"
# Sections come from elsewhere, so the browser too is told to run and fetch nothing.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Figure(NamedTuple):
    title: str
    caption: str
    png: bytes


class Section(NamedTuple):
    title: str
    html: str  # goes into the page as it is, so it must already be safe


def check_report_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report's name must end in .html, and {path} does not.")
    check_writable(path)


def write_report(
    project: Project,
    path: Path,
    figures: Sequence[Figure],
    sections: Sequence[Section] = (),
    title: str | None = None,
    test_score: Score | None = None,
) -> None:
    """Write the page. It shows a test score only if one is given, so it is no look at the test set."""
    check_report_path(path)
    summary = summarize(project, test_score)
    own = (
        Section("Data", _facts(summary.data.items(), "facts")),
        Section("Results", _results(summary)),
        Section("Figures", _figures(figures)),
        Section("Studies", _studies(project)),
        Section("Settings", _settings(summary)),
        Section("Changes during the run", _changes(summary)),
    )
    filled = [section for section in own if section.html]
    write_page(path, title or summary.title, summary.network, [*sections, *filled])


def write_collection_report(
    collected: Sequence[tuple[CollectedFigure, bytes]], path: Path, title: str
) -> None:
    """Write the figures, each given with its PNG, and compare and describe their experiments."""
    check_report_path(path)
    figures = [figure for figure, _ in collected]
    numbers = experiment_numbers(figures)
    # The latest summary of an experiment knows of every look at its test set.
    oldest_first = sorted(figures, key=lambda figure: figure.collected_at)
    latest = {run.key: run.experiment for figure in oldest_first for run in figure.runs}
    experiments = {f"Experiment {number}": latest[key] for key, number in numbers.items()}
    drawn = []
    for place, (figure, png) in enumerate(collected, start=1):
        lines = origins(figure, figures)
        if figure.runs:
            lines = [
                f"{name} · {run.experiment.network}" for name, run in zip(lines, figure.runs, strict=True)
            ]
        below = _paragraph(figure.sentence, "sentence") + "".join(_paragraph(line, "muted") for line in lines)
        drawn.append(_figure(Figure(f"Figure {place}. {figure.title}", figure.caption, png), below))
    sections = [Section("Figures", '<div class="collected">\n' + "\n".join(drawn) + "\n</div>")]
    if len(experiments) > 1:
        sections.insert(0, Section("How the experiments differ", _comparison(experiments)))
    for name, summary in experiments.items():
        parts = {"Results": _results(summary), "Settings": _settings(summary), "Changes": _changes(summary)}
        details = "".join(f"\n<h3>{heading}</h3>\n{html}" for heading, html in parts.items() if html)
        sections.append(Section(f"{name}: {summary.title}", _facts(summary.data.items(), "facts") + details))
    comparisons = comparisons_in(figures)
    for number, comparison in enumerate(comparisons, start=1):
        sections.append(Section(f"Comparison {number}: {comparison.title}", _compared_runs(comparison)))
    counts = {"experiment": len(experiments), "comparison": len(comparisons)}
    sources = " and ".join(counted(count, kind) for kind, count in counts.items() if count)
    write_page(path, title, f"{counted(len(figures), 'figure')} from {sources}", sections)


def write_page(path: Path, title: str, subtitle: str, sections: Sequence[Section]) -> None:
    """Write the sections as a page in the report's style, which runs and fetches nothing."""
    body = "\n".join(
        f"<section>\n<h2>{escape(section.title)}</h2>\n{section.html}\n</section>" for section in sections
    )
    page = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="mlpsim">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>
{files("mlpsim_resources").joinpath("report.css").read_text(encoding="utf-8")}</style>
</head>
<body>
<header>
<h1>{escape(title)}</h1>
{_paragraph(f"{subtitle} · {date.today().isoformat()} · mlpsim {version('mlpsim')}", "muted")}
</header>
{body}
</body>
</html>
"""
    with replacing(path) as stream:
        stream.write(page.encode("utf-8", "replace"))  # a file's name need not be valid text


def _results(summary: ExperimentSummary) -> str:
    rows = [[split, *texts] for split, texts in summary.scores.items()]
    heads, meaning = list(SCORE_HEADS[: len(rows[0])]), "Error is the mean of ½Σ(t − y)² over the examples."
    if summary.loss_name:
        heads[2:3] = summary.loss_name.capitalize(), "Squared error"
        rows = [[*row[:2], summary.losses[row[0]], *row[2:]] for row in rows]
        meaning = (
            f"Training minimized the {summary.loss_name}, the mean of {summary.loss_formula} over the "
            "examples. The squared error is the mean of ½Σ(t − y)²."
        )
    return "\n".join(
        [
            _paragraph(summary.which_weights),
            _table(heads, rows, "numbers"),
            _paragraph(meaning, "muted"),
            _paragraph(summary.highest_accuracies),
            _paragraph(summary.looks),
            _paragraph(summary.ending, "wrong" if summary.diverged else ""),
            _paragraph(summary.caution),
        ]
    )


def _comparison(experiments: Mapping[str, ExperimentSummary]) -> str:
    """Return a table of the settings that differ and one of the scores, with a column for each experiment."""
    summaries = list(experiments.values())
    labels = {key: label for summary in summaries for key, (label, _) in summary.settings.items()}
    differing, not_shared = [], []
    for key, label in labels.items():
        values = [each.settings[key][1] if key in each.settings else _NOT_APPLICABLE for each in summaries]
        if len(set(values) - {_NOT_APPLICABLE}) > 1:
            differing.append([label, *values])
        elif _NOT_APPLICABLE in values:
            not_shared.append(label)
    if differing:
        parts = [
            _table(["Setting", *experiments], differing, "numbers"),
            _paragraph("The other settings are the same wherever they apply.", "muted"),
        ]
    else:
        parts = [_paragraph("The experiments have the same settings wherever those apply.")]
    if not_shared:
        names = ", ".join(dict.fromkeys(not_shared))
        parts.append(
            _paragraph(f"These apply to only some experiments, and are listed below: {names}.", "muted")
        )
    if changed := [name for name, summary in experiments.items() if summary.changes]:
        parts.append(_paragraph(f"Settings were changed during the run in: {', '.join(changed)}.", "muted"))
    results = [["Epochs trained", *(f"{summary.epochs:,}" for summary in summaries)]]
    loss_names = dict.fromkeys(summary.loss_name for summary in summaries if summary.loss_name)
    for split in ("Training", "Validation", "Test"):
        scores = [dict(zip(SCORE_HEADS[1:], each.scores.get(split, []), strict=False)) for each in summaries]
        for measure in ("Error", "Accuracy"):
            if any(measure in score for score in scores):
                values = [score.get(measure, _NOT_APPLICABLE) for score in scores]
                name = "squared error" if measure == "Error" and loss_names else measure.lower()
                results.append([f"{split} {name}", *values])
        for name in loss_names:
            losses = [each.losses.get(split) if each.loss_name == name else None for each in summaries]
            if any(losses):
                results.append([f"{split} {name}", *(loss or _NOT_APPLICABLE for loss in losses)])
    return "\n".join([*parts, _table(["Result", *experiments], results, "numbers")])


def _figures(figures: Sequence[Figure]) -> str:
    return '<div class="figures">\n' + "\n".join(map(_figure, figures)) + "\n</div>" if figures else ""


def _figure(figure: Figure, html_below: str = "") -> str:
    with Image.open(io.BytesIO(figure.png)) as image:
        width, height = (side // PIXEL_RATIO for side in image.size)
    title, source = escape(figure.title), f"data:image/png;base64,{base64.b64encode(figure.png).decode()}"
    return (
        f'<figure class="{"wide" if width > _HALF_PAGE else "narrow"}">'
        f'<figcaption><strong>{title}</strong> <span class="muted">{escape(figure.caption)}</span>'
        f'</figcaption><img alt="{title}" width="{width}" height="{height}" src="{source}">'
        f"{html_below}</figure>"
    )


def _studies(project: Project) -> str:
    parts = []
    for study in project.notebook.studies:
        heads, *rows = study_table(study)
        others = study.plan.base.differences(project.run.experiment).keys() - dict(study.plan.vary).keys()
        notes = study_notes(study)
        if others:
            paths = {key: setting_text(study.plan.base, key) for key in others & {*PATH_KEYS}}
            differences = study.plan.base.updated(paths).describe(sorted(others))
            notes.insert(0, f"Unlike the run above: {differences}.")
        parts += [f"<h3>{escape(study.plan.describe())}</h3>", _table(heads, rows, "numbers")]
        parts += [_paragraph(note, "muted") for note in notes]
    return "\n".join([*parts, _paragraph(STUDY_LEGEND, "muted")]) if parts else ""


def _compared_runs(comparison: ComparisonSummary) -> str:
    heads, *rows = comparison.table
    notes = [_paragraph(note, "muted") for note in comparison.notes]
    shared = _facts(comparison.shared_settings, "settings")
    return "\n".join([_table(heads, rows, "numbers"), *notes, "<h3>Settings that they share</h3>", shared])


def _settings(summary: ExperimentSummary) -> str:
    note = "These are the settings at the end, after the changes below." if summary.changes else ""
    return _paragraph(note, "muted") + _facts(summary.settings.values(), "settings")


def _changes(summary: ExperimentSummary) -> str:
    if not summary.changes:
        return ""
    return _table(["After epoch", "Setting", "From", "To"], summary.changes, "changes")


def _paragraph(text: str, kind: str = "") -> str:
    opening = f'<p class="{kind}">' if kind else "<p>"
    return f"{opening}{escape(text)}</p>" if text else ""


def _facts(facts: Iterable[tuple[str, str]], kind: str) -> str:
    items = "".join(f"<div><dt>{escape(name)}</dt><dd>{escape(text)}</dd></div>\n" for name, text in facts)
    return f'<dl class="{kind}">\n{items}</dl>'


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]], kind: str) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    body = "".join(line("td", row) for row in rows)
    return f'<table class="{kind}">\n<thead>{line("th", heads)}</thead>\n<tbody>{body}</tbody>\n</table>'
