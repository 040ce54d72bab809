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
    lowest, now = float(signs.curve("train_error").min()), signs.scores.train_error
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


def _pace(signs: Signs) -> float:
    """What an epoch is worth, in updates at the usual rate."""
    settings, examples = signs.settings, len(signs.run.problem.train)
    if settings.adaptive:
        return 100
    return examples / settings.batch_size(examples) * settings.rate / cures.usual_rate(signs)


def hardly_tried(signs: Signs) -> bool:
    """Whether there were too few updates since a change for a flat curve to say anything of the network."""
    return bool(signs.since) and (signs.epoch - signs.since) * _pace(signs) < _USUAL_UPDATES / 5


def slow(signs: Signs) -> Diagnosis | None:
    """Sound runs cross plateaus too, so before the end only a hopeless pace counts."""
    settings = signs.settings
    if not signs.poor or signs.by_hand or signs.memorizing or signs.run.stop_reason == "target":
        return None
    usual, pace = cures.usual_rate(signs), _pace(signs)
    updates = (settings.epochs - signs.since) * pace  # what these settings are worth at the usual rate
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
    first, now = signs.curve("train_error")[0], signs.scores.train_error
    during = f"Since epoch {signs.since:,}" if signs.since else f"In {signs.epoch:,} epochs"
    return Diagnosis(
        "slow",
        f"{during} the error went only from {figure(first)} to {figure(now)}.",
        f"Guessing would score {figure(signs.data.guess_error)}. It needs longer steps, or more of them.",
        (*faster, longer) if timid else (longer,),
    )
