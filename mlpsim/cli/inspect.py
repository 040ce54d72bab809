"""The `mlpsim inspect` command."""

from typing import Any

import click

from mlpsim import api
from mlpsim.cli import options
from mlpsim.data.words import counted, read_as_line


@click.command()
@click.argument("data")
@options.data_options
@options.as_json
def inspect(data: str, as_json: bool, **given: Any) -> None:
    """Show what is read from DATA, and what is skipped."""
    found = api.inspect(data, **options.chosen_settings(given))
    if as_json:
        options.echo_json(found)
        return
    kind = "synthetic example" if found["synthetic"] else "example"
    click.echo(f"{found['title']}: {counted(found['examples'], kind)} of {counted(found['inputs'], 'input')}")
    click.echo("Split: " + ", ".join(f"{count:,} {split}" for split, count in found["splits"].items()))
    others = ", ".join(label for label in found["labels"] if label != found["target"])
    target = f"Target: {found['target']} ({found['task']})"
    click.echo(f"{target}; other labels: {others}" if others else target)
    for name, count in found["classes"].items():
        click.echo(f"  {count:6,}  {name}")
    if found["columns"]:
        _echo_columns(found["columns"])
    if found["skipped"]:
        click.echo(f"Skipped {len(found['skipped']):,}:")
    for item in found["skipped"]:
        click.echo(f"  {item['what']}: {item['reason']}")
    for crop in found["crops"]:
        if crop["faces"] != 1 and not crop["fixed"]:
            click.echo(f"{counted(crop['faces'], 'face')} found in {crop['name']}")
    if found["read_as"]:
        click.echo(read_as_line(found["read_as"]))
    for note in found["notes"]:
        click.echo(f"Note: {note}")


def _echo_columns(columns: list[dict[str, Any]]) -> None:
    click.echo(f"{'Columns:':8} {'kind':8} {'inputs':>6} {'missing':>8} {'mean':>11}  name")
    for number, column in enumerate(columns, start=1):
        mean = "" if column["mean"] is None else f"{column['mean']:.5g}"
        counts = f"{column['inputs']:6,} {column['missing']:8,}"
        click.echo(f"{number:8} {column['kind']:8} {counts} {mean:>11}  {column['name']}")
