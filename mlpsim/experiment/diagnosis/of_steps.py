"""Steps that are too long or too short."""

import numpy as np

from mlpsim.experiment.diagnosis import cures
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.signs import Signs
from mlpsim.learning.settings import MOST_EPOCHS

_USUAL_UPDATES = 10_000  # at the usual rate, enough for the small problems
_HOPELESS_UPDATES = 300


def diverging(signs: Signs) -> Diagnosis | None:
    """An error that grows, but is not yet so large that the run is stopped."""
    errors, now = signs.run.history.curve("train_error"), signs.scores.train_error
    lowest = float(errors[signs.run.history.epochs >= signs.since].min())
    if now < 10 * max(lowest, signs.data.guess_error):
        return None
    return Diagnosis(
        "diverging",
        f"The training error has grown from {figure(lowest)} to {figure(now)}.",
        "Each step overshoots the valley, and lands higher up the other side.",
        cures.shorter_steps(signs),
    )


def oscillating(signs: Signs) -> Diagnosis | None:
    if not signs.has_trend:
        return None
    recent = signs.recent[-60:]
    moves = np.diff(recent)
    rises = moves[moves > 0]
    # Updates after each example always jitter a little, so the rises must be large beside guessing.
    if len(rises) < len(moves) / 4 or rises.sum() / len(moves) < 0.025 * signs.data.guess_error:
        return None
    if signs.settings.rate < 2 * cures.usual_rate(signs) and signs.settings.momentum <= 0.9:
        return None
    return Diagnosis(
        "oscillating",
        f"The error jumps between {figure(recent.min())} and {figure(recent.max())}, "
        f"rising {len(rises)} times in {len(moves)}.",
        "The steps are longer than the valley is wide, so the weights cannot settle in it.",
        cures.shorter_steps(signs),
    )


def slow(signs: Signs) -> Diagnosis | None:
    """Sound runs cross plateaus too, so before the end only a hopeless pace counts."""
    settings = signs.settings
    if not signs.poor or signs.by_hand or signs.memorizing or signs.run.stop_reason == "target":
        return None
    usual, examples = cures.usual_rate(signs), len(signs.run.problem.train)
    pace = 100 if settings.adaptive else examples / settings.batch_size(examples) * settings.rate / usual
    updates = settings.epochs * pace  # what the whole run is worth at the usual rate
    timid = not settings.adaptive and settings.rate < usual / 4
    too_soon = signs.falling or (bool(settings.hidden) and updates < _USUAL_UPDATES / 5)
    if not ((timid and updates < _HOPELESS_UPDATES) or (signs.run.stop_reason == "epochs" and too_soon)):
        return None
    enough = int(cures.rounded(min(_USUAL_UPDATES / pace, 50 * settings.epochs)))
    epochs = min(max(5 * settings.epochs, enough), MOST_EPOCHS)
    longer = Cure(f"Train to epoch {epochs:,}", {"epochs": epochs}, restarts=False)
    # Too few updates at any rate need the epochs as well.
    brief = updates * usual / settings.rate < _USUAL_UPDATES / 2
    both = Cure(
        f"Rate {cures.rounded(usual):g}, {5 * settings.epochs:,} epochs",
        {"rate": cures.rounded(usual), "epochs": 5 * settings.epochs},
    )
    faster = (both, cures.at_rate(usual)) if brief else (cures.at_rate(usual),)
    first, now = signs.run.history.curve("train_error")[0], signs.scores.train_error
    return Diagnosis(
        "slow",
        f"In {signs.epoch:,} epochs the error went only from {figure(first)} to {figure(now)}.",
        f"Guessing would score {figure(signs.data.guess_error)}. It needs longer steps, or more of them.",
        (*faster, longer) if timid else (longer,),
    )
