"""The options that several commands share. Each is a setting, and takes its help from the declaration."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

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
    "batch": "1|N|all",
    "epochs": "N",
    "patience": "N",
    "seed": "N",
}

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force = click.option(
    "--force", is_flag=True, help="Replace the output file, even if that loses data or work."
)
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
    """The settings among a command's options. `--set` wins over the flags."""
    chosen = {key: value for key, value in options.items() if key != "assignments" and value is not None}
    for assignment in options["assignments"]:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as shift=1, and '{assignment}' has no '='.")
        key = name.strip().lower().replace("-", "_")
        if key not in Experiment.controls():
            raise unknown_name("setting", name, Experiment.controls())
        if key == "source":
            raise InputError("The source cannot be given with --set. Give it as DATA, after the command.")
        chosen[key] = value
    return chosen


def echo_json(document: Mapping[str, Any]) -> None:
    """JSON has no NaN or infinity, so the scores of a network that overflows become null."""
    finite = json.loads(json.dumps(document), parse_constant=lambda _: None)
    click.echo(json.dumps(finite, indent=2))
