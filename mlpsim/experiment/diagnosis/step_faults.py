"""Finds the faults of steps that are too long or too short."""

from mlpsim.experiment.diagnosis import cures, symptoms
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.experiment.setup.defaults import reading_defaults
from mlpsim.learning.settings import MOST_EPOCHS

_USUAL_UPDATES = 10_000  # at the usual rate, enough for the small problems
_HOPELESS_UPDATES = 300


def diverging(facts: RunMeasurements) -> Diagnosis | None:
    """Name an error that grows, but is not yet so large that the run is stopped."""
    lowest, now = float(facts.curve("train_error").min()), facts.scores.train_error
    if facts.weighs_classes:  # heavy weights raise the squared error of a sound run too
        lowest = max(lowest, float(facts.curve("train_error")[0]))
    if now < 10 * max(lowest, facts.data.guess_error):
        return None
    return Diagnosis(
        "diverging",
        f"The training error has grown from {figure(lowest)} to {figure(now)}.",
        "Each update moves the weights so far past the lowest error that the error ends up higher.",
        cures.shorter_steps(facts),
    )


def oscillating(facts: RunMeasurements) -> Diagnosis | None:
    """Name a curve that thrashes. At a high rate or momentum, a milder one counts too."""
    if not facts.has_trend:
        return None
    steps_are_long = facts.settings.rate >= 2 * facts.usual_rate or facts.has_high_momentum
    if not (steps_are_long or facts.ended):  # at a usual rate, early jumps die down by themselves
        return None
    evidence = symptoms.thrashing(facts, 0.025) if steps_are_long else symptoms.thrashing(facts)
    if not evidence:
        return None
    if facts.harsh_regularizers and not steps_are_long:
        reason = f"So much {' and '.join(facts.harsh_regularizers.values())} keeps the weights from settling."
        return Diagnosis("oscillating", evidence, reason, (cures.without_regularizers(facts),))
    reason = "The updates are so large that they keep moving the weights past the lowest error."
    return Diagnosis("oscillating", evidence, reason, cures.shorter_steps(facts))


def rate_is_high(facts: RunMeasurements) -> bool:
    """Return whether the rate is well above what these units and inputs usually bear."""
    recommended = reading_defaults(facts.settings).get("rate", 0)  # a built-in puzzle may bear more
    if facts.settings.update_rule.rate_is_step_size:
        recommended = 0  # the puzzle's rate is for plain descent
    return not facts.finds_own_rates and facts.settings.rate > 3 * max(facts.usual_rate, recommended)


def _memorizes_after_a_good_fit(facts: RunMeasurements) -> bool:
    """Return whether the run once beat the linear model, and has been learning its examples' noise since."""
    linear, (_, best) = facts.data.linear_score, facts.best
    return facts.memorizing and linear is not None and best.validation_error < linear.error


def too_fast(facts: RunMeasurements) -> Diagnosis | None:
    """Name a high rate that holds a run back without making its curve jump."""
    can_be_judged = facts.ended and not facts.since
    can_be_judged |= facts.has_trend and (facts.ended or not facts.falling)
    if not (can_be_judged and rate_is_high(facts)) or facts.is_pruned_or_frozen:
        return None
    if _memorizes_after_a_good_fit(facts):  # that is overfitting, which a lower rate only delays
        return None
    evidence = symptoms.behind_linear_model(facts)
    if not (evidence or facts.has_trend):  # a short run has no curve to judge, but its result is plain
        evidence = symptoms.near_chance(facts)
    error, neighbors = facts.scores.train_error, facts.data.neighbor_error
    if not evidence and facts.poor and facts.ended and neighbors < 0.6 * error:
        evidence = f"The error is still {figure(error)}; copying nearby examples gives {figure(neighbors)}."
    if not evidence:
        return None
    return Diagnosis(
        "too-fast",
        evidence,
        f"These units and inputs usually need a rate near {cures.rounded(facts.usual_rate):g}. "
        "Larger updates undo each other, or saturate the units so that they stop learning.",
        cures.shorter_steps(facts),
    )


def _worth_of_epoch(facts: RunMeasurements) -> float:
    """Return what an epoch is worth, in updates at the usual rate."""
    settings, examples = facts.settings, len(facts.run.problem.train)
    if facts.finds_own_rates:
        return 100
    return examples / settings.batch_size(examples) * settings.rate / facts.usual_rate


def hardly_tried(facts: RunMeasurements) -> bool:
    """Return whether there were too few updates since a change for a flat curve to mean anything."""
    return bool(facts.since) and (facts.epoch - facts.since) * _worth_of_epoch(facts) < _USUAL_UPDATES / 5


def _pictures_tell_nothing(facts: RunMeasurements) -> bool:
    """Return whether the neighbors and the linear model guess too, so that more epochs would not help."""
    if not facts.run.problem.dataset.image_size or facts.data.neighbor_error < facts.data.guess_error:
        return False
    linear = facts.data.linear_score
    return bool(linear and linear.error >= facts.data.guess_error and symptoms.near_chance(facts))


def slow(facts: RunMeasurements) -> Diagnosis | None:
    """Name a slow run. Sound runs cross plateaus too, so before the end only a hopeless pace counts."""
    settings = facts.settings
    if not facts.poor or facts.is_pruned_or_frozen or facts.memorizing or facts.run.stop_reason == "target":
        return None
    if rate_is_high(facts):
        return None
    usual, pace = facts.usual_rate, _worth_of_epoch(facts)
    updates = (settings.epochs - facts.since) * pace  # what these settings are worth at the usual rate
    rate_is_low = not facts.finds_own_rates and settings.rate < usual / 4
    if facts.has_bottleneck and not rate_is_low and symptoms.behind_linear_model(facts):
        return None
    if not rate_is_low and _pictures_tell_nothing(facts):
        return None
    too_soon = facts.falling or (bool(settings.hidden) and updates < _USUAL_UPDATES / 5)
    if not (
        (rate_is_low and updates < _HOPELESS_UPDATES) or (facts.run.stop_reason == "epochs" and too_soon)
    ):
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
    first, now = facts.curve("train_error")[0], facts.scores.train_error
    during = f"Since epoch {facts.since:,}" if facts.since else f"In {facts.epoch:,} epochs"
    return Diagnosis(
        "slow",
        f"{during} the error went only from {figure(first)} to {figure(now)}.",
        f"Guessing would score {figure(facts.data.guess_error)}. It needs a higher rate or more epochs.",
        (*faster, longer) if rate_is_low else (longer,),
    )
