"""The `mlpsim` command. Each subcommand is imported only when it is used."""

import io
import sys
import warnings
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

import click

from mlpsim.errors import InputError

# Each command and the function that carries it out, in the order of the help.
COMMANDS = {
    "inspect": "mlpsim.cli.inspect:inspect",
    "train": "mlpsim.cli.train:train",
    "prune": "mlpsim.cli.prune:prune",
    "predict": "mlpsim.cli.models:predict",
    "export": "mlpsim.cli.models:export",
    "import": "mlpsim.cli.models:import_model",
    "figure": "mlpsim.cli.drawing:figure",
    "report": "mlpsim.cli.drawing:report",
    "study": "mlpsim.cli.study:study",
    "drive": "mlpsim.cli.drive:drive",
    "download": "mlpsim.cli.download:download",
    "walkthroughs": "mlpsim.cli.walkthroughs:walkthroughs",
    "grade": "mlpsim.cli.grade:grade",
    "self-test": "mlpsim.cli.self_test:self_test",
    "compile": "mlpsim.cli.compile:compile_kernels",
    "list": "mlpsim.cli.names:list_names",
}
_HIDDEN_COMMANDS = {"training-process": "mlpsim.cli.training_process:training_process"}
_WINDOW = "mlpsim.cli.window:command"


class BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = resolve_name(COMMANDS[cmd_name])
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in COMMANDS:
            return super().resolve_command(ctx, args)
        if args[0] in _HIDDEN_COMMANDS:
            return args[0], resolve_name(_HIDDEN_COMMANDS[args[0]]), args[1:]
        return "", resolve_name(_WINDOW), args

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Run a command, and turn a failure of the system, such as a full disk, into one sentence."""
        try:
            return super().main(*args, **kwargs)
        except MemoryError:
            sys.exit("Error: There is not enough memory. Use fewer examples, smaller images or fewer units.")
        except OSError as error:
            if error.filename:
                sys.exit(f"Error: {error.filename} cannot be used: {error.strerror}.")
            with suppress(OSError):
                sys.stdout.close()  # or Python would try to write the rest as it exits, and complain again
            sys.exit(f"Error: The output could not be written: {error.strerror or error}.")

    def invoke(self, ctx: click.Context) -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes use a code page
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
            try:
                super().invoke(ctx)
            except InputError as error:
                raise BadInput(str(error)) from error
        if sys.stdout:  # a program without a console has none
            sys.stdout.flush()  # while a failure to write can still be explained


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[PATH | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="mlpsim")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Build a multi-layer perceptron, train it, and watch it learn.

    Without a command this opens the window, on the project or data at PATH if one is given.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(resolve_name(_WINDOW))
