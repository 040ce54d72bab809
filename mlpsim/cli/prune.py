"""The `mlpsim prune` command."""

from pathlib import Path

import click

from mlpsim.api import load
from mlpsim.cli import options
from mlpsim.cli.train import echo_scores
from mlpsim.experiment.view_options.pruning import AUTO, ORDER_CHOICES
from mlpsim.storage.replacing import project_to_save


@click.command()
@click.argument("project", type=Path)
@click.option(
    "--by",
    type=click.Choice([*ORDER_CHOICES], case_sensitive=False),
    default=AUTO,
    show_default=True,
    help="Optimal Brain Damage, Optimal Brain Surgeon (for small networks), the smallest first, or any. "
    "Auto takes obd or magnitude, whichever leaves the lower training error.",
)
@click.option(
    "--fraction",
    type=float,
    metavar="F",
    help="The share of the original weights to remove, biases aside, such as 0.6. "
    "Without it, pruning goes on until validation accuracy drops (for numbers, until the error rises).",
)
@click.option("--retrain/--no-retrain", default=True, help="Retrain after each few weights, or never.")
@click.option("--epochs", type=click.IntRange(1), metavar="N", help="Epochs of each retraining.")
@click.option("-o", "--output", type=Path, metavar="OUT.mlpsim", help="Save the pruned project here.")
@options.force
@options.as_json
def prune(
    project: Path,
    by: str,
    fraction: float | None,
    retrain: bool,
    epochs: int | None,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Remove the weights that PROJECT's network can best spare."""
    whole = load(project)
    if output:
        project_to_save(output, whole._project, project, force)
    with options.progress_bar() as report:
        result = whole.prune(fraction, by=by, retrain=retrain, epochs=epochs, progress=report)
    summary = result.summary(test=True)
    if output:
        result.save(output, force=force)
    if as_json:
        options.echo_json(summary)
        return
    gone, left = summary["removed"], summary["weights"]
    order = "the less harmful of saliency and magnitude" if by == AUTO else ORDER_CHOICES[by]
    retraining = "with retraining" if retrain else "without retraining"
    are_gone = "1 weight is gone" if gone == 1 else f"{gone:,} weights are gone"
    are_left = "1 is left" if left == 1 else f"{left:,} are left"
    click.echo(
        f"Pruned by {order}, {retraining}: "
        f"{are_gone} ({summary['fraction_removed']:.1%}), and {are_left}, biases included."
    )
    echo_scores(summary)
