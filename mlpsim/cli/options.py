"""The options and the output that several commands share. A setting's help comes from its declaration."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import click
from tqdm import tqdm

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.settings import Experiment

Command = TypeVar("Command", bound=Callable[..., Any])

_DATA = {
    "target": "NAME",
    "versus": "CLASS",
    "ignore": "COLS",
    "categorical": "COLS",
    "task": "",
    "validation": "PATH",
    "test": "PATH",
    "split": "60/20/20",
    "data_seed": "N",
    "group_by": "LABEL",
    "images": "PATH",
    "size": "32x30",
    "fit": "",
    "pixels": "",
    "shape": "8x8",
    "scale": "",
}
_TRAINING = {
    "method": "",
    "hidden": "N,N",
    "rule": "",
    "rate": "X",
    "momentum": "X",
    "decay": "X",
    "noise": "X",
    "dropout": "X",
    "batch": "1|N|all",
    "epochs": "N",
    "patience": "N",
    "seed": "N",
}

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force = click.option(
    "--force", is_flag=True, help="Replace the output file, even if that loses data or work."
)
positive = click.option(
    "--positive", metavar="CLASS", help="The one of two classes that precision and recall are about."
)
preset = click.option("--preset", metavar="NAME", help="Start from one of `mlpsim list presets`.")
_assignments = click.option(
    "--set", "assignments", multiple=True, metavar="KEY=VALUE", help="Any setting in `mlpsim list settings`."
)


def data_options(command: Command) -> Command:
    color = click.option("--color/--no-color", default=None, help=Experiment.controls()["color"].help)
    return _with_options(color(_assignments(command)), _DATA)


def training_options(command: Command) -> Command:
    return _with_options(command, _TRAINING)


def _with_options(command: Command, metavars: Mapping[str, str]) -> Command:
    for key, metavar in reversed(list(metavars.items())):
        control = Experiment.controls()[key]
        flag = f"--{key.replace('_', '-')}"
        command = click.option(flag, metavar=metavar or "|".join(control.choices), help=control.help)(command)
    return command


def chosen_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings among a command's options. `--set` wins over the flags."""
    chosen = {key: value for key, value in options.items() if key != "assignments" and value is not None}
    for assignment in options["assignments"]:
        key, value = key_and_value(assignment, "--set takes KEY=VALUE, such as shift=1")
        if key not in Experiment.controls():
            raise unknown_name("setting", key, Experiment.controls())
        if key == "source":
            raise InputError("The source cannot be given with --set. Give it as DATA, after the command.")
        chosen[key] = value
    return chosen


def key_and_value(assignment: str, usage: str) -> tuple[str, str]:
    """Split KEY=VALUE. The key may be in any letter case, and have hyphens for underscores."""
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InputError(f"{usage}, and '{assignment}' has no '='.")
    return name.strip().lower().replace("-", "_"), value


@contextmanager
def progress_bar(title: str = "") -> Iterator[Report]:
    """Yield a function that shows the fraction done in a terminal, once a second has passed."""
    form = "{l_bar}{bar}| {remaining} left"
    with tqdm(total=100, desc=title, leave=False, delay=1, disable=None, bar_format=form) as bar:

        def show(done: float) -> None:
            bar.update(int(100 * done) - bar.n)

        yield show


def echo_json(document: Mapping[str, Any]) -> None:
    """Print the document. JSON has no NaN or infinity, so such scores become null."""
    finite = json.loads(json.dumps(document), parse_constant=lambda _: None)
    click.echo(json.dumps(finite, indent=2))
