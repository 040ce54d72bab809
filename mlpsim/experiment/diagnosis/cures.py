"""The cures that several diagnoses share."""

from typing import Any

from mlpsim.experiment.diagnosis.finding import Cure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements, usual_rate


def rounded(value: float) -> float:
    return float(f"{value:.1g}")


def at_rate(rate: float) -> Cure:
    return Cure(f"Restart at rate {rounded(rate):g}", {"rate": rounded(rate)})


def shorter_steps(signs: RunMeasurements) -> tuple[Cure, ...]:
    settings = signs.settings
    if settings.rule == "rprop":
        return ()
    rate = min(settings.rate / 3, signs.usual_rate)
    if settings.rule == "delta-bar-delta":
        changes = {"rate": rounded(rate), "rate_gain": rounded(settings.rate_gain / 10)}
        return Cure("Restart with lower rates", changes), at_rate(rate)
    if settings.momentum > 0.9 and not settings.adaptive:
        calmer = with_safe_rate(signs, {"momentum": 0.5})
        return Cure("Restart with momentum 0.5", calmer), at_rate(rate)
    return (at_rate(rate),)


def with_safe_rate(signs: RunMeasurements, changes: dict[str, Any]) -> dict[str, Any]:
    """Also lowers the rate, if the changed network would not bear it."""
    usual = usual_rate(signs.run.problem, signs.settings.updated(changes))
    too_high = signs.settings.rate > 3 * usual and not signs.settings.adaptive
    return {**changes, "rate": rounded(usual)} if too_high else changes


def fresh_weights(label: str) -> tuple[Cure, ...]:
    return Cure(label, {"first_weights": "fan-in"}), Cure(label, {"weight_range": 0.5})


def tanh_units(signs: RunMeasurements) -> Cure:
    return Cure("Use tanh units", with_safe_rate(signs, {"activation": "tanh"}))


def linear_outputs(signs: RunMeasurements) -> Cure:
    return Cure("Use linear outputs", with_safe_rate(signs, {"output_activation": "linear"}))


def is_scaled(signs: RunMeasurements) -> bool:
    """Return whether the inputs are scaled in a way that suits their kind."""
    if signs.run.problem.dataset.image_size:
        return signs.settings.scale == "normalize"
    return signs.settings.scale in ("standardize", "whiten")


def scale_inputs(signs: RunMeasurements) -> Cure:
    if signs.run.problem.dataset.image_size:
        return Cure("Normalize the images", {"scale": "normalize"})
    return Cure("Standardize them", {"scale": "standardize"})


def without_handicaps(signs: RunMeasurements) -> Cure:
    names = list(signs.handicaps.values())
    return Cure(
        f"Restart without {names[0] if len(names) == 1 else 'them'}", dict.fromkeys(signs.handicaps, 0)
    )
