"""Finds the likeliest fault of a run."""

from dataclasses import replace

import numpy as np

from mlpsim.experiment.diagnosis import data_faults, fit_faults, step_faults, unit_faults
from mlpsim.experiment.diagnosis.finding import Diagnosis
from mlpsim.experiment.diagnosis.measurements import FEWEST_EPOCHS, RunMeasurements, last_change
from mlpsim.experiment.diagnosis.symptoms import any_symptom, near_chance
from mlpsim.experiment.outcome import caution
from mlpsim.experiment.run import Run

# Causes come before their symptoms: unscaled inputs saturate units, which then learn slowly, and so guess.
_DETECTORS = (
    data_faults.unreachable,
    data_faults.unscaled,
    unit_faults.identical,
    step_faults.diverging,
    data_faults.poorly_read,
    unit_faults.dead,
    step_faults.oscillating,
    unit_faults.saturated,
    step_faults.too_fast,
    step_faults.slow,
    fit_faults.too_few,
    fit_faults.guessing,
    fit_faults.behind,
    fit_faults.overfitting,
)
# An autoencoder's code is narrow on purpose, and no label depends on what was lost in reading its pictures.
_NOT_FOR_AUTOENCODERS = (fit_faults.too_few, data_faults.poorly_read)


def explained_elsewhere(run: Run) -> bool:
    return run.state.diverged or bool(caution(run))


def diagnose(run: Run) -> Diagnosis | None:
    if not (run.method.has_diagnosis and run.begun) or explained_elsewhere(run):
        return None
    facts = RunMeasurements(run)
    if not facts.data.guess_error:  # all targets are the same, so there is nothing to learn
        return None
    skipped = set(_NOT_FOR_AUTOENCODERS if run.problem.coding.reconstructs else ())
    if facts.weighs_classes:  # the neighbors that it compares with count all classes alike
        skipped.add(fit_faults.too_few)
    detectors = (detect for detect in _DETECTORS if detect not in skipped)
    with np.errstate(all="ignore"):  # the weights may be on their way to overflowing
        diagnosis = next((found for detect in detectors if (found := detect(facts))), None)
    if diagnosis and run.has_own_loss and run.loss_name not in diagnosis.evidence:
        # Its figures would be taken for those of the curve on show.
        return replace(diagnosis, evidence=diagnosis.evidence.replace(" error ", " squared error ", 1))
    return diagnosis


def why_unjudged(run: Run) -> str:
    """Return why a run with no named fault cannot be called sound, or an empty string if it can."""
    if not run.method.has_diagnosis:  # other methods' curves rise, stall and jump by design
        return "Only backpropagation is judged."
    if explained_elsewhere(run):
        return caution(run) or "Training diverged."
    changed = last_change(run)
    if changed and run.state.epoch - changed < FEWEST_EPOCHS:
        return f"Too soon after the change at epoch {changed:,} to judge."
    too_early = f"Too early to judge: that takes {FEWEST_EPOCHS} epochs."
    if not run.begun:
        return too_early
    facts = RunMeasurements(run)
    if not facts.has_trend:
        return f"{too_early} {near_chance(facts)}".strip() if facts.ended else too_early
    if not facts.data.guess_error:
        return "Not judged, since all targets are the same."
    with np.errstate(all="ignore"):
        symptom = any_symptom(facts)
    if symptom:
        return f"Too early to name a fault. {symptom}"
    if not (len(run.problem.validation) or facts.lists_every_case):
        return "With no validation set, it cannot judge how the network does on new examples."
    return ""
