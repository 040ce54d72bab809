"""`mlpsim walkthroughs`"""

import json
import sys
from typing import Any

import click

from mlpsim.errors import InputError
from mlpsim.learning.threads import one_thread
from mlpsim.walkthroughs.checking import check
from mlpsim.walkthroughs.course import course, locate
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.reading import read_walkthrough

_FILES = click.argument("files", nargs=-1, metavar="[FILE]...")
_JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@click.group("walkthroughs")
def command() -> None:
    """List or check guided lessons: ours by name, or your own Markdown files."""


@command.command("list")
@_FILES
@_JSON
def list_them(files: tuple[str, ...], as_json: bool) -> None:
    """Show each walkthrough's name and size."""
    walkthroughs, unread = _read(files)
    rows = [_summary(each) for each in walkthroughs]
    lines = [f"{row['name']:22}{row['steps']:3} steps{row['tasks']:3} tasks  {row['title']}" for row in rows]
    click.echo(json.dumps({"walkthroughs": rows}, indent=2) if as_json else "\n".join(lines))
    _name(unread)


@command.command("check")
@_FILES
@click.option(
    "--seeds", type=click.IntRange(1), default=1, help="Play it with this many seeds; 9 in 10 must do."
)
@_JSON
def check_them(files: tuple[str, ...], seeds: int, as_json: bool) -> None:
    """Play without a display. Each task must fail before its solution and pass after it."""
    rows, (walkthroughs, unread) = [], _read(files)
    for walkthrough in walkthroughs:
        with one_thread():
            faults = check(walkthrough, seeds)
        rows.append({**_summary(walkthrough), "passed": not faults, "faults": faults})
        verdict = f"{walkthrough.name}: {'failed' if faults else 'passed'}"
        click.echo("\n".join([*faults, verdict]), err=as_json)
    if as_json:
        click.echo(json.dumps({"walkthroughs": rows}, indent=2))
    _name(unread)
    sys.exit(0 if all(row["passed"] for row in rows) else 1)


def _read(files: tuple[str, ...]) -> tuple[list[Walkthrough], list[str]]:
    """Those that can be read, and what is wrong with the rest. Raises InputError if none can."""
    walkthroughs, unread = [], []
    for name in files or course():
        try:
            walkthroughs.append(read_walkthrough(locate(name)))
        except InputError as error:
            unread.append(str(error))
    if not walkthroughs:
        _name(unread)
    return walkthroughs, unread


def _name(unread: list[str]) -> None:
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
