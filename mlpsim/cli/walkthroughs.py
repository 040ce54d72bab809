"""The `mlpsim walkthroughs` commands."""

import sys
from typing import Any

import click

from mlpsim.cli import options
from mlpsim.errors import InputError
from mlpsim.learning.threads import one_thread
from mlpsim.walkthroughs.checking import check
from mlpsim.walkthroughs.course import course, locate
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.reading import read_walkthrough

_FILES = click.argument("files", nargs=-1, metavar="[FILE]...")


@click.group()
def walkthroughs() -> None:
    """List or check guided lessons: ours by name, or your own Markdown files."""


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
    "--seeds", type=click.IntRange(1), default=1, help="Play it with this many seeds; 9 in 10 must do."
)
@options.as_json
def check_walkthroughs(files: tuple[str, ...], seeds: int, as_json: bool) -> None:
    """Play without a display. Each task must fail before its solution and pass after it."""
    rows, (readable, unread) = [], _read(files)
    for walkthrough in readable:
        with one_thread():
            faults = check(walkthrough, seeds)
        rows.append({**_summary(walkthrough), "passed": not faults, "faults": faults})
        verdict = f"{walkthrough.name}: {'failed' if faults else 'passed'}"
        click.echo("\n".join([*faults, verdict]), err=as_json)
    if as_json:
        options.echo_json({"walkthroughs": rows})
    _raise_for(unread)
    sys.exit(0 if all(row["passed"] for row in rows) else 1)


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
