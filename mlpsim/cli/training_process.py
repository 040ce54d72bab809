"""The hidden command with which the window starts its second process."""

import click

from mlpsim.experiment.training_process import serve


@click.command()
def training_process() -> None:
    """Train for the window that started this process, over its standard input and output."""
    with open(0, "rb", closefd=False) as requests, open(1, "wb", closefd=False) as answers:
        serve(requests, answers)
