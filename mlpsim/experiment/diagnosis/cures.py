"""The cures that several diagnoses share."""

from typing import Any

from mlpsim.experiment.diagnosis.finding import Cure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements, usual_rate


def rounded(value: float) -> float:
    return float(f"{value:.1g}")


def at_rate(rate: float) -> Cure:
    return Cure(f"Restart at rate {rounded(rate):g}", {"rate": rounded(rate)})


def shorter_steps(facts: RunMeasurements) -> tuple[Cure, ...]:
    settings = facts.settings
    if not settings.update_rule.has_rate:
        return ()
    rate = min(settings.rate / 3, facts.usual_rate)
    if settings.update_rule.has_rate_gain:
        changes = {"rate": rounded(rate), "rate_gain": rounded(settings.rate_gain / 10)}
        return Cure("Restart with lower rates", changes), at_rate(rate)
    if facts.has_high_momentum and not settings.adaptive:
        changes = with_safe_rate(facts, {"momentum": 0.5})
        return Cure("Restart with momentum 0.5", changes), at_rate(rate)
    return (at_rate(rate),)


def with_safe_rate(facts: RunMeasurements, changes: dict[str, Any]) -> dict[str, Any]:
    """Return the changes with a lower rate, if the changed network would not bear the present one."""
    usual = usual_rate(facts.run.problem, facts.settings.updated(changes))
    too_high = facts.settings.rate > 3 * usual and not facts.finds_own_rates
    return {**changes, "rate": rounded(usual)} if too_high else changes


def fresh_weights(label: str) -> tuple[Cure, ...]:
    return Cure(label, {"first_weights": "fan-in"}), Cure(label, {"weight_range": 0.5})


def tanh_units(facts: RunMeasurements) -> Cure:
    return Cure("Use tanh units", with_safe_rate(facts, {"activation": "tanh"}))


def linear_outputs(facts: RunMeasurements) -> Cure:
    return Cure("Use linear outputs", with_safe_rate(facts, {"output_activation": "linear"}))


def is_scaled(facts: RunMeasurements) -> bool:
    """Return whether the inputs are scaled in a way that suits their kind."""
    if facts.run.problem.dataset.image_size:
        return facts.settings.scale == "normalize"
    return facts.settings.scale in ("standardize", "whiten")


def scale_inputs(facts: RunMeasurements) -> Cure:
    if facts.run.problem.dataset.image_size:
        return Cure("Normalize the images", {"scale": "normalize"})
    return Cure("Standardize them", {"scale": "standardize"})


def without_regularizers(facts: RunMeasurements) -> Cure:
    names = list(facts.harsh_regularizers.values())
    what = names[0] if len(names) == 1 else "them"
    return Cure(f"Restart without {what}", dict.fromkeys(facts.harsh_regularizers, 0))
