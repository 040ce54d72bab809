"""Finds networks that learn too little, or too much."""

import math

from mlpsim.experiment.diagnosis import cures, symptoms
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.experiment.diagnosis.step_faults import hardly_tried
from mlpsim.experiment.evaluation import Evaluation

_PLENTY_OF_UNITS = 40


def too_few(facts: RunMeasurements) -> Diagnosis | None:
    settings, problem = facts.settings, facts.run.problem
    if not (facts.ended and facts.has_trend) or facts.is_pruned_or_frozen or facts.harsh_regularizers:
        return None
    if (facts.falling and not facts.has_bottleneck) or hardly_tried(facts):
        return None
    error, neighbors = facts.scores.train_error, facts.data.neighbor_error
    # A puzzle that lists every case has no noise, and its neighbors mislead.
    puzzle = facts.is_puzzle
    narrowest = min(settings.hidden, default=0)
    far_behind = facts.unexplained > 0.1 and not problem.coding.classes and neighbors < 0.3 * error
    trails = bool(symptoms.behind_linear_model(facts)) and (facts.has_bottleneck or not facts.memorizing)
    lags = facts.poor and (puzzle or neighbors < 0.6 * error or trails)
    if not (lags or far_behind) or facts.run.stop_reason == "target":
        return None
    if puzzle:
        evidence = f"The error stalls at {figure(error)}, with {facts.scores.train_accuracy:.0%} right."
    else:
        evidence = f"The error stalls at {figure(error)}; copying nearby examples gives {figure(neighbors)}."
    if settings.hidden and {*settings.activations[:-1]} == {"linear"}:
        reason = (
            "Linear hidden units do not help, because a weighted sum of linear functions is still linear."
        )
        return Diagnosis("too-few", evidence, reason, (cures.tanh_units(facts),))
    if narrowest >= _PLENTY_OF_UNITS or len(settings.hidden) > 2:
        return None
    units = max(8, 3 * narrowest, min(len(problem.coding.classes), _PLENTY_OF_UNITS))
    wider = tuple(max(units, size) for size in settings.hidden or (0,))
    return Diagnosis(
        "too-few",
        evidence,
        "The data has a pattern that this network is too small to fit. More hidden units can fit it.",
        (Cure(f"Use {units} hidden units", {"hidden": wider}),),
    )


def overfitting(facts: RunMeasurements) -> Diagnosis | None:
    """Name a validation error that has risen while the training error fell."""
    run, (epoch, best) = facts.run, facts.best
    if not len(run.problem.validation) or not facts.has_trend or facts.epoch - epoch < 10:
        return None
    lowest, late = best.validation_error, facts.curve("validation_error")[-8:]
    rise = float(late.min()) - lowest  # the least of several epochs, since one may be unlucky
    least = max(0.15 * lowest, 0.04 * facts.data.guess_error)
    if run.keeps_best:  # a rise then costs nothing, so only one that few examples cannot explain is named
        luck = 1 / math.sqrt(len(run.problem.validation))
        least = max(0.4 * lowest, max(0.15, luck) * facts.data.guess_error)
    if rise < least:
        return None
    if facts.scores.train_error > 0.8 * min(best.train_error, facts.scores.validation_error):
        return None
    now = facts.scores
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
    decay = cures.rounded(max(3 * run.experiment.decay, _mild_decay(facts)))
    shrink = (Cure(f"Restart with decay {decay:g}", {"decay": decay}),) if decay < 0.1 else ()
    return Diagnosis("overfitting", evidence, reason, (keep, *shrink))


def _mild_decay(facts: RunMeasurements) -> float:
    """Return a mild weight decay. It pulls against the rate, and matters less with more examples."""
    settings = facts.settings
    if settings.update_rule.rate_is_step_size:  # its steps are about as long as the rate, whatever the slope
        return 0.03 * settings.rate
    if settings.adaptive:
        return 0.001
    pull = settings.descent[0] / (1 - settings.momentum)
    strength = 0.5 if settings.cross_entropy else 0.02  # the gradients of cross-entropy are larger
    return strength * pull / len(facts.run.problem.train)


def guessing(facts: RunMeasurements) -> Diagnosis | None:
    """Name a run that ends near chance."""
    if not (facts.ended and facts.has_trend and (evidence := symptoms.near_chance(facts))):
        return None
    if facts.weighs_classes or not _ranks_a_rare_class(facts):
        return Diagnosis("guessing", evidence, *_why_it_lags(facts))
    reason = (
        "One class is rare, so the accuracy says little. The network does give that class higher outputs, "
        "but seldom high enough to say it. By class, in Confusion, shows its recall and the threshold."
    )
    return Diagnosis(
        "guessing", evidence, reason, (Cure("Balance the classes", {"class_weights": "balanced"}),)
    )


def _ranks_a_rare_class(facts: RunMeasurements) -> bool:
    """Return whether one of two classes is rare, and gets clearly higher outputs than the other."""
    run = facts.run
    if (
        len(run.problem.coding.classes) != 2
        or run.problem.class_counts("train").min() > len(run.problem.train) / 4
    ):
        return False
    evaluation = Evaluation(run, run.keeps_best, "validation" if len(run.problem.validation) else "train")
    return evaluation.class_scores.measures["roc_auc"] > 0.8


def behind(facts: RunMeasurements) -> Diagnosis | None:
    """Name a run that ends far behind a linear model, where no other test has found the cause."""
    if not facts.run.keeps_best and overfitting(facts):  # keeping the best weights is the first thing to try
        return None
    if not (facts.ended and facts.has_trend and (evidence := symptoms.behind_linear_model(facts))):
        return None
    return Diagnosis("behind", evidence, *_why_it_lags(facts))


def _why_it_lags(facts: RunMeasurements) -> tuple[str, tuple[Cure, ...]]:
    """Return the likeliest reason for a poor score, and the cures for it."""
    settings, learnable = facts.settings, bool(symptoms.behind_linear_model(facts))
    fits_poorly = facts.unexplained > 0.75 or (learnable and facts.poor)
    if fits_poorly and facts.harsh_regularizers:
        reason = f"So much {' and '.join(facts.harsh_regularizers.values())} undoes what the network learns."
        return reason, (cures.without_regularizers(facts),)
    if fits_poorly and settings.activations[:-1].count("sigmoid") > 1:
        return "Each layer of sigmoids makes the gradient smaller, so the first layers learn very slowly.", (
            cures.tanh_units(facts),
        )
    if facts.is_pruned_or_frozen:
        return "Its pruned or frozen weights may keep it from learning.", ()
    if facts.run.problem.coding.reconstructs:
        reason = "The network gives nearly the same picture for every input, so its code holds nothing yet."
        is_usual = 1 / 3 < settings.rate / facts.usual_rate < 3 or not settings.update_rule.has_rate
        return reason, () if is_usual else (cures.at_rate(facts.usual_rate),)
    if not learnable:
        reason = "What it learned fails on new examples. It needs more examples, or more informative inputs."
        return reason, ()
    if facts.run.stop_reason in ("target", "patience"):
        rules = ("target_error", "target_accuracy", "patience")
        in_use = {key: None for key in rules if getattr(settings, key) is not None}
        return "A stopping rule ended it early.", (Cure("Train to the end", in_use, restarts=False),)
    if not cures.is_scaled(facts):
        return "Inputs that are not centered and scaled make learning hard.", (cures.scale_inputs(facts),)
    reason = "A linear model does better on the same examples, so this network misses information in them."
    if not settings.hidden:
        return reason, ()
    return reason, (Cure("Use no hidden layer", cures.with_safe_rate(facts, {"hidden": 0})),)
