"""The cures that several diagnoses share."""

from typing import Any

from mlpsim.experiment.diagnosis.finding import Cure
from mlpsim.experiment.diagnosis.signs import Signs
from mlpsim.experiment.experiment import Experiment


def rounded(value: float) -> float:
    return float(f"{value:.1g}")


def usual_rate(signs: Signs, settings: Experiment | None = None) -> float:
    """One that such units usually bear, allowing for momentum and batches."""
    settings = settings or signs.settings
    activations, examples = {*settings.activations}, len(signs.run.problem.train)
    rate = 0.5 if activations == {"sigmoid"} else 0.1
    if settings.output_activation in ("linear", "relu"):
        rate = 0.02
    elif activations & {"linear", "relu"} or settings.cross_entropy:
        rate = 0.05
    if activations != {"sigmoid"}:  # many inputs all push one net input the same way
        rate /= max(1.0, float((signs.data.input_sizes**2).sum()) / 50)
    batch = settings.batch_size(examples)
    rate *= min(batch, 10) / (1 if settings.batch_mean else batch)
    return rate if settings.momentum_form == "averaged" else rate * max(1 - settings.momentum, 0.1)


def at_rate(rate: float) -> Cure:
    return Cure(f"Restart at rate {rounded(rate):g}", {"rate": rounded(rate)})


def shorter_steps(signs: Signs) -> tuple[Cure, ...]:
    settings = signs.settings
    if settings.rule == "rprop":
        return ()
    rate = min(settings.rate / 3, usual_rate(signs))
    if settings.rule == "delta-bar-delta":
        changes = {"rate": rounded(rate), "rate_gain": rounded(settings.rate_gain / 10)}
        return Cure("Restart with lower rates", changes), at_rate(rate)
    if settings.momentum > 0.9 and not settings.adaptive:
        calmer = with_safe_rate(signs, {"momentum": 0.5})
        return Cure("Restart with momentum 0.5", calmer), at_rate(rate)
    return (at_rate(rate),)


def with_safe_rate(signs: Signs, changes: dict[str, Any]) -> dict[str, Any]:
    """Also lowers the rate, if the changed network would not bear it."""
    usual = usual_rate(signs, signs.settings.updated(changes))
    too_high = signs.settings.rate > 3 * usual and not signs.settings.adaptive
    return {**changes, "rate": rounded(usual)} if too_high else changes


def fresh_weights(label: str) -> tuple[Cure, ...]:
    return Cure(label, {"first_weights": "fan-in"}), Cure(label, {"weight_range": 0.5})


def tanh_units(signs: Signs) -> Cure:
    return Cure("Use tanh units", with_safe_rate(signs, {"activation": "tanh"}))


def linear_outputs(signs: Signs) -> Cure:
    return Cure("Use linear outputs", with_safe_rate(signs, {"output_activation": "linear"}))
