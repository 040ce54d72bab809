"""Networks that learn too little, or too much."""

import numpy as np

from mlpsim.experiment.conditions import holds
from mlpsim.experiment.diagnosis import cures
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.of_steps import hardly_tried
from mlpsim.experiment.diagnosis.signs import Signs

_HANDICAPS = {
    "decay": "weight decay",
    "l2": "the L2 penalty",
    "noise": "input noise",
    "weight_noise": "weight noise",
}
_PLENTY_OF_UNITS = 40


def _handicaps(signs: Signs) -> list[str]:
    """The remedies for overfitting that are strong enough here to stop learning."""
    settings = signs.settings
    strong = {
        "decay": settings.decay > 0.005 * settings.rate,
        "l2": settings.l2 > 0.0025,
        "noise": settings.noise > signs.data.inputs.std(axis=0).max(),
        "weight_noise": settings.weight_noise > 0.5,
    }
    return [key for key in _HANDICAPS if strong[key]]


def too_few(signs: Signs) -> Diagnosis | None:
    settings, problem = signs.settings, signs.run.problem
    if not (signs.ended and signs.has_trend) or signs.falling or signs.by_hand or _handicaps(signs):
        return None
    if hardly_tried(signs):
        return None
    error, neighbors = signs.scores.train_error, signs.data.neighbor_error
    # A puzzle that lists every case has no noise, and its neighbors mislead.
    puzzle = problem.dataset.synthetic and not holds("sampled", signs.run)
    narrowest = min(settings.hidden, default=0)
    far_behind = signs.unexplained > 0.1 and not problem.coding.classes and neighbors < 0.3 * error
    behind = signs.poor and (puzzle or neighbors < 0.6 * error)
    if not (behind or far_behind) or signs.run.stop_reason == "target":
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
    units = max(8, 3 * narrowest)
    wider = tuple(max(units, size) for size in settings.hidden or (0,))
    return Diagnosis(
        "too-few",
        evidence,
        "The data has a pattern that this network has stopped getting closer to. More units can bend to it.",
        (Cure(f"Use {units} hidden units", {"hidden": wider}),),
    )


def overfitting(signs: Signs) -> Diagnosis | None:
    run, (epoch, best) = signs.run, signs.best
    if not len(run.problem.validation) or not signs.has_trend or signs.epoch - epoch < 10:
        return None
    lowest, late = best.validation_error, signs.curve("validation_error")[-8:]
    rise = float(late.min()) - lowest  # the least of several epochs, since one may be unlucky
    # A small rise costs nothing where the best weights are kept anyway.
    if rise < max((0.4 if run.keeps_best else 0.15) * lowest, 0.04 * signs.data.guess_error):
        return None
    if signs.scores.train_error > 0.8 * min(best.train_error, signs.scores.validation_error):
        return None
    settings = run.experiment
    keep = Cure(f"Keep epoch {run.state.best.epoch:,}", {"keep": "best"}, restarts=False)
    decay = cures.rounded(max(3 * settings.decay, _mild_decay(signs)))
    shrink = (Cure(f"Restart with decay {decay:g}", {"decay": decay}),) if decay < 0.1 else ()
    return Diagnosis(
        "overfitting",
        f"Validation error rose from {figure(lowest)} at epoch {epoch:,} "
        f"to {figure(signs.scores.validation_error)}.",
        f"Meanwhile training error fell from {figure(best.train_error)} to "
        f"{figure(signs.scores.train_error)}: the network is learning its examples' noise."
        + " The earlier weights are the ones kept."
        * run.keeps_best,
        shrink if run.keeps_best else (keep, *shrink),
    )


def _mild_decay(signs: Signs) -> float:
    """Decay pulls against the rate, and matters less the more examples there are."""
    settings = signs.settings
    if settings.adaptive:
        return 0.001
    pull = settings.descent[0] / (1 - settings.momentum)
    return 0.02 * pull / len(signs.run.problem.train)


def guessing(signs: Signs) -> Diagnosis | None:
    problem = signs.run.problem
    if not (signs.ended and signs.has_trend and problem.coding.classes):
        return None
    split = "validation" if len(problem.validation) else "train"
    part, commonest = problem.parts[split], int(problem.class_counts("train").argmax())
    share = float(problem.coding.are_right(np.full(len(part), commonest), part.truth).mean())
    accuracy = float(np.median(signs.curve(f"{split}_accuracy")[-5:]))
    luck = np.sqrt(share * (1 - share) / len(part)) if split == "validation" else 0
    if share == 1 or accuracy > share + min(1.5 * luck, (1 - share) / 4) + 1e-6:
        return None
    reason, offered = _why_guessing(signs)
    now = signs.scores.validation_accuracy if split == "validation" else signs.scores.train_accuracy
    return Diagnosis(
        "guessing",
        f"{now:.0%} right; always saying “{problem.coding.classes[commonest]}” gets {share:.0%}.",
        reason,
        offered,
    )


def _why_guessing(signs: Signs) -> tuple[str, tuple[Cure, ...]]:
    if signs.unexplained > 0.75 and (keys := _handicaps(signs)):
        names = " and ".join(_HANDICAPS[key] for key in keys)
        label = f"Restart without {names if len(keys) == 1 else 'them'}"
        return f"So much {names} wipes out what it learns.", (Cure(label, dict.fromkeys(keys, 0)),)
    if signs.unexplained > 0.75 and signs.settings.activations[:-1].count("sigmoid") > 1:
        return "The error fades on its way back through layers of sigmoids.", (cures.tanh_units(signs),)
    if signs.by_hand:
        return "Its pruned or frozen weights may be holding it back.", ()
    return "Nothing it has learned carries over. It needs more examples, or inputs that tell more.", ()
