"""The `mlpsim drive` command."""

import math
from pathlib import Path

import click

from mlpsim.cli import options
from mlpsim.data.generators.roads.camera import SURFACES, Conditions
from mlpsim.errors import InputError
from mlpsim.experiment.driving.trip import Trip, network_driver
from mlpsim.storage.model_file import is_model, open_model
from mlpsim.storage.projects.project_file import open_project


@click.command(context_settings={"show_default": True})
@click.argument("project", type=Path)
@click.option("--km", type=click.FloatRange(0.01, 1000), default=5.0, help="How far.")
@click.option("--seed", type=click.IntRange(0), default=1, help="Draws the road.")
@click.option(
    "--road", type=click.Choice(SURFACES, case_sensitive=False), default="mixed", help="Its surface."
)
@click.option(
    "--light", type=click.FloatRange(0.05, 2), default=1.0, help="1 is day, 0.45 dusk and 0.15 night."
)
@click.option(
    "--noise",
    type=click.FloatRange(0, 1),
    default=Conditions().noise,
    help="The standard deviation of the camera's noise.",
)
@click.option(
    "--steering",
    type=click.Choice(["center", "peak"], case_sensitive=False),
    default="center",
    help="Read from the hill's center of mass, or from the most active unit.",
)
@options.as_json
def drive(
    project: Path, km: float, seed: int, road: str, light: float, noise: float, steering: str, as_json: bool
) -> None:
    """Let PROJECT's network drive on a new simulated road."""
    if math.isnan(km + light + noise):  # click's ranges let NaN through
        raise InputError("--km, --light and --noise must be numbers.")
    model = open_model(project) if is_model(project) else open_project(project).run.model()
    driver = network_driver(model, steering == "center")
    with options.progress_bar() as report:
        tally = Trip(seed, Conditions(road, light, noise)).go(km, driver, report)
    if as_json:
        options.echo_json({**tally._asdict(), "km": round(tally.km, 2)})
    else:
        click.echo(
            f"{tally.km:.2f} km of simulated road. Departures from the lane: {tally.departures}. "
            f"On average the car was {tally.mean_offset_m:.2f} m off its center."
        )
