"""Steps that are too long or too short."""

from mlpsim.experiment.diagnosis import cures, symptoms
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.experiment.setup.defaults import reading_defaults
from mlpsim.learning.settings import MOST_EPOCHS

_USUAL_UPDATES = 10_000  # at the usual rate, enough for the small problems
_HOPELESS_UPDATES = 300


def diverging(signs: RunMeasurements) -> Diagnosis | None:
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


def oscillating(signs: RunMeasurements) -> Diagnosis | None:
    """Name a curve that thrashes. At a high rate or momentum, a milder one counts too."""
    if not signs.has_trend:
        return None
    hasty = signs.settings.rate >= 2 * signs.usual_rate or signs.settings.momentum > 0.9
    if not (hasty or signs.ended):  # at a usual rate, early jumps die down by themselves
        return None
    evidence = symptoms.thrashing(signs, least_rise=0.025) if hasty else symptoms.thrashing(signs)
    if not evidence:
        return None
    if signs.handicaps and not hasty:
        reason = f"So much {' and '.join(signs.handicaps.values())} keeps the weights from settling."
        return Diagnosis("oscillating", evidence, reason, (cures.without_handicaps(signs),))
    reason = "The steps are longer than the valley is wide, so the weights cannot settle in it."
    return Diagnosis("oscillating", evidence, reason, cures.shorter_steps(signs))


def rate_is_high(signs: RunMeasurements) -> bool:
    """Return whether the rate is well above what these units and inputs usually bear."""
    recommended = reading_defaults(signs.settings).get("rate", 0)  # a built-in puzzle may bear more
    return not signs.settings.adaptive and signs.settings.rate > 3 * max(signs.usual_rate, recommended)


def too_fast(signs: RunMeasurements) -> Diagnosis | None:
    """Name a high rate that holds a run back without making its curve jump."""
    can_be_judged = (signs.ended and not signs.since) or (
        signs.has_trend and (signs.ended or not signs.falling)
    )
    if not (can_be_judged and rate_is_high(signs)) or signs.by_hand:
        return None
    evidence = symptoms.behind_linear_model(signs)
    if not (evidence or signs.has_trend):  # a short run has no curve to judge, but its result is plain
        evidence = symptoms.near_chance(signs)
    error, neighbors = signs.scores.train_error, signs.data.neighbor_error
    if not evidence and signs.poor and signs.ended and neighbors < 0.6 * error:
        evidence = f"The error is still {figure(error)}; copying nearby examples gives {figure(neighbors)}."
    if not evidence:
        return None
    return Diagnosis(
        "too-fast",
        evidence,
        f"These units and inputs usually bear a rate of {cures.rounded(signs.usual_rate):g}. "
        "Longer steps undo each other, or throw units onto the flat ends of their curves.",
        cures.shorter_steps(signs),
    )


def _pace(signs: RunMeasurements) -> float:
    """What an epoch is worth, in updates at the usual rate."""
    settings, examples = signs.settings, len(signs.run.problem.train)
    if settings.adaptive:
        return 100
    return examples / settings.batch_size(examples) * settings.rate / signs.usual_rate


def hardly_tried(signs: RunMeasurements) -> bool:
    """Whether there were too few updates since a change for a flat curve to say anything of the network."""
    return bool(signs.since) and (signs.epoch - signs.since) * _pace(signs) < _USUAL_UPDATES / 5


def _pictures_tell_nothing(signs: RunMeasurements) -> bool:
    """Return whether the neighbors and the linear model guess too, so that more epochs would not help."""
    if not signs.run.problem.dataset.image_size or signs.data.neighbor_error < signs.data.guess_error:
        return False
    linear = signs.data.linear_score
    return bool(linear and linear.error >= signs.data.guess_error and symptoms.near_chance(signs))


def slow(signs: RunMeasurements) -> Diagnosis | None:
    """Sound runs cross plateaus too, so before the end only a hopeless pace counts."""
    settings = signs.settings
    if not signs.poor or signs.by_hand or signs.memorizing or signs.run.stop_reason == "target":
        return None
    if rate_is_high(signs):
        return None
    usual, pace = signs.usual_rate, _pace(signs)
    updates = (settings.epochs - signs.since) * pace  # what these settings are worth at the usual rate
    timid = not settings.adaptive and settings.rate < usual / 4
    if signs.has_bottleneck and not timid and symptoms.behind_linear_model(signs):
        return None
    if not timid and _pictures_tell_nothing(signs):
        return None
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
