"""The stable names of the window's controls, which a step can spotlight or lock."""

from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.view_options.display import VIEWS, Display
from mlpsim.walkthroughs.vocabulary import buttons

_POINTERS = (
    *("preset", "speed", "tab", "section", "diagnosis", "builder", "walkthroughs"),
    *("epoch", "training-error", "validation-error", "accuracy-figure", "test-figure"),
)
_ONLY_IN_PYTHON = ("pixel_range",)  # the window has no control for these settings


def lockable() -> list[str]:
    settings = [key for key in Experiment.controls() if key not in _ONLY_IN_PYTHON]
    return [*settings, *buttons()]


def spotlightable() -> list[str]:
    views = [f"{view}-view" for view, (tab, _) in VIEWS.items() if tab]
    options = [f"show-{key}" for key in Display.controls() if key != "tab"]
    return [*lockable(), *_POINTERS, *views, *options]
