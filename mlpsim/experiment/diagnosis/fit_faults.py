"""Networks that learn too little, or too much."""

import math

from mlpsim.experiment.diagnosis import cures, symptoms
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.experiment.diagnosis.step_faults import hardly_tried

_PLENTY_OF_UNITS = 40


def too_few(signs: RunMeasurements) -> Diagnosis | None:
    settings, problem = signs.settings, signs.run.problem
    if not (signs.ended and signs.has_trend) or signs.by_hand or signs.handicaps:
        return None
    if signs.falling and not signs.has_bottleneck:
        return None
    if hardly_tried(signs):
        return None
    error, neighbors = signs.scores.train_error, signs.data.neighbor_error
    # A puzzle that lists every case has no noise, and its neighbors mislead.
    puzzle = signs.is_puzzle
    narrowest = min(settings.hidden, default=0)
    far_behind = signs.unexplained > 0.1 and not problem.coding.classes and neighbors < 0.3 * error
    trails = bool(symptoms.behind_linear_model(signs)) and (signs.has_bottleneck or not signs.memorizing)
    lags = signs.poor and (puzzle or neighbors < 0.6 * error or trails)
    if not (lags or far_behind) or signs.run.stop_reason == "target":
        return None
    evidence = f"The error stalls at {figure(error)}" + (
        f", with {signs.scores.train_accuracy:.0%} right."
        if puzzle
        else f"; copying nearby examples gives {figure(neighbors)}."
    )
    if settings.hidden and {*settings.activations[:-1]} == {"linear"}:
        reason = "Linear hidden units add nothing: together they still draw one straight line."
        return Diagnosis("too-few", evidence, reason, (cures.tanh_units(signs),))
    if narrowest >= _PLENTY_OF_UNITS or len(settings.hidden) > 2:
        return None
    units = max(8, 3 * narrowest, min(len(problem.coding.classes), _PLENTY_OF_UNITS))
    wider = tuple(max(units, size) for size in settings.hidden or (0,))
    return Diagnosis(
        "too-few",
        evidence,
        "The data has a pattern that this network has stopped getting closer to. More units can bend to it.",
        (Cure(f"Use {units} hidden units", {"hidden": wider}),),
    )


def overfitting(signs: RunMeasurements) -> Diagnosis | None:
    """Name a validation error that has risen while the training error fell."""
    run, (epoch, best) = signs.run, signs.best
    if not len(run.problem.validation) or not signs.has_trend or signs.epoch - epoch < 10:
        return None
    lowest, late = best.validation_error, signs.curve("validation_error")[-8:]
    rise = float(late.min()) - lowest  # the least of several epochs, since one may be unlucky
    least = max(0.15 * lowest, 0.04 * signs.data.guess_error)
    if run.keeps_best:  # a rise then costs nothing, so only one that few examples cannot explain is named
        luck = 1 / math.sqrt(len(run.problem.validation))
        least = max(0.4 * lowest, max(0.15, luck) * signs.data.guess_error)
    if rise < least:
        return None
    if signs.scores.train_error > 0.8 * min(best.train_error, signs.scores.validation_error):
        return None
    now = signs.scores
    evidence = (
        f"Validation error rose from {figure(lowest)} at epoch {epoch:,} to {figure(now.validation_error)}."
    )
    reason = (
        f"Meanwhile training error fell from {figure(best.train_error)} to {figure(now.train_error)}: "
        "the network is learning its examples' noise."
    )
    if run.keeps_best:
        evidence += f" Epoch {run.state.best.epoch:,} is kept."
        return Diagnosis("overfitting", evidence, f"{reason} Early stopping has already dealt with it.")
    keep = Cure(f"Keep epoch {run.state.best.epoch:,}", {"keep": "best"}, restarts=False)
    decay = cures.rounded(max(3 * run.experiment.decay, _mild_decay(signs)))
    shrink = (Cure(f"Restart with decay {decay:g}", {"decay": decay}),) if decay < 0.1 else ()
    return Diagnosis("overfitting", evidence, reason, (keep, *shrink))


def _mild_decay(signs: RunMeasurements) -> float:
    """Decay pulls against the rate, and matters less the more examples there are."""
    settings = signs.settings
    if settings.adaptive:
        return 0.001
    pull = settings.descent[0] / (1 - settings.momentum)
    strength = 0.5 if settings.cross_entropy else 0.02  # the gradients of cross-entropy are larger
    return strength * pull / len(signs.run.problem.train)


def guessing(signs: RunMeasurements) -> Diagnosis | None:
    """Name a run that ends near chance."""
    if not (signs.ended and signs.has_trend and (evidence := symptoms.near_chance(signs))):
        return None
    return Diagnosis("guessing", evidence, *_why_it_lags(signs))


def behind(signs: RunMeasurements) -> Diagnosis | None:
    """Name a run that ends far behind a linear model, where no other test has found the cause."""
    if not signs.run.keeps_best and overfitting(signs):  # keeping the best weights is the first thing to try
        return None
    if not (signs.ended and signs.has_trend and (evidence := symptoms.behind_linear_model(signs))):
        return None
    return Diagnosis("behind", evidence, *_why_it_lags(signs))


def _why_it_lags(signs: RunMeasurements) -> tuple[str, tuple[Cure, ...]]:
    """Return the likeliest reason for a poor score, and the cures for it."""
    settings, learnable = signs.settings, bool(symptoms.behind_linear_model(signs))
    fits_poorly = signs.unexplained > 0.75 or (learnable and signs.poor)
    if fits_poorly and signs.handicaps:
        reason = f"So much {' and '.join(signs.handicaps.values())} wipes out what it learns."
        return reason, (cures.without_handicaps(signs),)
    if fits_poorly and settings.activations[:-1].count("sigmoid") > 1:
        return "The error fades on its way back through layers of sigmoids.", (cures.tanh_units(signs),)
    if signs.by_hand:
        return "Its pruned or frozen weights may be holding it back.", ()
    if not learnable:
        return "Nothing it has learned carries over. It needs more examples, or inputs that tell more.", ()
    if signs.run.stop_reason in ("target", "patience"):
        rules = ("target_error", "target_accuracy", "patience")
        in_use = {key: None for key in rules if getattr(settings, key) is not None}
        return "A stopping rule ended it early.", (Cure("Train to the end", in_use, restarts=False),)
    if not cures.is_scaled(signs):
        return "Inputs that are not centered and scaled make learning hard.", (cures.scale_inputs(signs),)
    reason = "A linear model does better on the same examples, so this network is not using what they tell."
    if not settings.hidden:
        return reason, ()
    return reason, (Cure("Use no hidden layer", cures.with_safe_rate(signs, {"hidden": 0})),)
