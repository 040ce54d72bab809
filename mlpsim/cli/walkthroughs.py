"""The `mlpsim walkthroughs` commands."""

import sys
from collections import Counter
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import click

from mlpsim.cli import options
from mlpsim.data.words import counted
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.threads import one_thread
from mlpsim.walkthroughs.checking import CheckOptions, check
from mlpsim.walkthroughs.course import course, locate
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.labs.packing import FaultyLabError, pack_lab
from mlpsim.walkthroughs.other_ways import MOST_COMBINATIONS
from mlpsim.walkthroughs.reading import read_walkthrough

_FILES = click.argument("files", nargs=-1, metavar="[FILE]...")


@click.group()
def walkthroughs() -> None:
    """List, check or pack guided lessons. Give one of ours by name, or your own Markdown file."""


@walkthroughs.command("list")
@_FILES
@options.as_json
def list_walkthroughs(files: tuple[str, ...], as_json: bool) -> None:
    """Show each walkthrough's name and size."""
    readable, unread = _read(files)
    rows = [_summary(each) for each in readable]
    lines = [f"{row['name']:22}{row['steps']:3} steps{row['tasks']:3} tasks  {row['title']}" for row in rows]
    if as_json:
        options.echo_json({"walkthroughs": rows})
    else:
        click.echo("\n".join(lines))
    _raise_for(unread)


@walkthroughs.command("check")
@_FILES
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=1,
    help="Play it with this many seeds, of which 9 in 10 must pass.",
)
@click.option(
    "--step", "steps", multiple=True, metavar="STEP", help="Play only this step, by number or title."
)
@click.option("--solution-only", is_flag=True, help="Do not try other ways of passing the tasks.")
@click.option(
    "--combinations",
    type=click.IntRange(0),
    default=MOST_COMBINATIONS,
    show_default=True,
    help="For each task, try this many ways that differ from the solution in two settings.",
)
@click.option("--verbose", is_flag=True, help="Print what each step opens on, and every way that passes it.")
@options.as_json
def check_walkthroughs(
    files: tuple[str, ...],
    seeds: int,
    steps: tuple[str, ...],
    solution_only: bool,
    combinations: int,
    verbose: bool,
    as_json: bool,
) -> None:
    """Play without a display. A task's solution must pass, and its claims must hold however it is passed."""
    rows, (readable, unread) = [], _read(files)
    for walkthrough in readable:
        warnings: list[str] = []
        chosen = CheckOptions(
            steps=sorted({_step_index(walkthrough, step) for step in steps}),
            tries_other_ways=not solution_only,
            combinations=combinations,
            views_on_tab=_views_on_tab,
            warn=warnings.append,
            narrate=partial(click.echo, err=as_json) if verbose else None,
        )
        with one_thread():
            faults = check(walkthrough, seeds, chosen)
        for warning in warnings:
            click.echo(f"Warning: {warning}", err=True)
        rows.append({**_summary(walkthrough), "passed": not faults, "faults": faults, "warnings": warnings})
        verdict = f"{walkthrough.name}: {'failed' if faults else 'passed'}"
        click.echo("\n".join([*faults, verdict]), err=as_json)
    if as_json:
        options.echo_json({"walkthroughs": rows})
    _raise_for(unread)
    sys.exit(0 if all(row["passed"] for row in rows) else 1)


@walkthroughs.command("pack")
@click.argument("file")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="The .zip file to write."
)
@click.option("--force", is_flag=True, help="Replace the file even if it is not a packed lab.")
def pack_walkthrough(file: str, output: Path, force: bool) -> None:
    """Check a lab, and pack it for students: with its data and pictures, and without its answers."""
    lab = read_walkthrough(locate(file))
    chosen = CheckOptions(
        views_on_tab=_views_on_tab, warn=lambda text: click.echo(f"Warning: {text}", err=True)
    )
    try:
        with one_thread():
            packed = pack_lab(lab, output, chosen, force)
    except FaultyLabError as error:
        click.echo(f"{error}\n{lab.name}: failed, so it was not packed", err=True)
        sys.exit(1)
    click.echo(f"Packed '{lab.title}' and {counted(len(packed), 'other file')} as {output}.")
    for name, count in Counter(path.parts[0] for path in packed).items():
        is_file = PurePosixPath(name) in packed
        click.echo(f"  {name}" if is_file else f"  {name} ({counted(count, 'file')})")


def _step_index(walkthrough: Walkthrough, wanted: str) -> int:
    """Return the index of the step that has this title, or this number from 1."""
    titles = [step.title for step in walkthrough.steps]
    for index, title in enumerate(titles):
        if wanted.casefold() in (title.casefold(), str(index + 1)):
            return index
    raise unknown_name(f"step of {walkthrough.name}", wanted, titles)


def _views_on_tab(workspace: Workspace) -> list[str]:
    from mlpsim.gui.guide.step_views import views_on_tab  # Qt is loaded only if a step names views.

    return views_on_tab(workspace)


def _read(files: tuple[str, ...]) -> tuple[list[Walkthrough], list[str]]:
    """Return the readable walkthroughs and the faults of the rest. Raise InputError if none is readable."""
    readable, unread = [], []
    for name in files or course():
        try:
            readable.append(read_walkthrough(locate(name)))
        except InputError as error:
            unread.append(str(error))
    if not readable:
        _raise_for(unread)
    return readable, unread


def _raise_for(unread: list[str]) -> None:
    if unread:
        raise InputError("\n".join(unread))


def _summary(walkthrough: Walkthrough) -> dict[str, Any]:
    return {
        "name": walkthrough.name,
        "title": walkthrough.title,
        "minutes": walkthrough.minutes,
        "steps": len(walkthrough.steps),
        "tasks": walkthrough.task_count,
    }
