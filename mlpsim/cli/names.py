"""The `mlpsim list` command."""

from collections.abc import Callable

import click

from mlpsim.data.builtins import BUILTINS
from mlpsim.data.download import DOWNLOADS
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.presets import presets
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.walkthroughs.vocabulary import measures


def _settings() -> dict[str, str]:
    described = {}
    for key, control in Experiment.controls().items():
        choices = f" One of: {', '.join(control.choices)}." if control.choices else ""
        described[key] = f"{control.help}{choices} Default: {Experiment().text(key)}."
    return described


_LISTS: dict[str, Callable[[], dict[str, str]]] = {
    "settings": _settings,
    "presets": lambda: {name: preset.about for name, preset in presets().items()},
    "views": lambda: {name: about for name, (_, about) in VIEWS.items()},
    "measures": lambda: {name: f"{measure.about}." for name, measure in measures().items()},
    "data": lambda: {
        **{name: f"Synthetic. {own.about}" for name, own in BUILTINS.items()},
        **{name: download.about for name, download in DOWNLOADS.items()},
    },
}


@click.command("list")
@click.argument("what", type=click.Choice(list(_LISTS), case_sensitive=False))
def list_names(what: str) -> None:
    """List settings, presets, views, data or walkthrough measures."""
    entries = _LISTS[what]()
    width = max(map(len, entries))
    for name, about in entries.items():
        click.echo(f"{name:{width}}  {about}")
