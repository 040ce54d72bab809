"""Finds targets, inputs and pictures that do not suit the network."""

import math

import numpy as np

from mlpsim.data.faces.crops import SMALL_FACES
from mlpsim.data.readers.images.color import COLOR_DISCARDED
from mlpsim.experiment.diagnosis import cures, symptoms
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.experiment.diagnosis.step_faults import rate_is_high
from mlpsim.network.activations import ACTIVATIONS

_LONGEST_IMAGE = 13  # as a vector; the CMU faces at 32×30 have a length of 11, and learn well
_GOOD_ACCURACY = 0.9
_REACH = {"sigmoid": (0, 1), "gaussian": (0, 1), "tanh": (-1, 1), "relu": (0, math.inf)}


def unreachable(facts: RunMeasurements) -> Diagnosis | None:
    """Name targets beyond the outputs' range. Those at its very ends can be approached closely enough."""
    name, (lowest, highest) = facts.settings.output_activation, facts.data.target_span
    floor, ceiling = _REACH.get(name, (-math.inf, math.inf))
    if max(floor - lowest, highest - ceiling) <= 0.05 * (highest - lowest):
        return None
    label = ACTIVATIONS[name].label
    limit = f"below {figure(floor)}" if floor - lowest > highest - ceiling else f"above {figure(ceiling)}"
    if facts.run.problem.coding.classes:
        low, high = ACTIVATIONS[name].targets
        cure = Cure(f"Use targets {figure(low)}, {figure(high)}", {"targets": None})
    else:
        cure = cures.linear_outputs(facts)
    return Diagnosis(
        "unreachable",
        f"The targets span {figure(lowest)} to {figure(highest)}, but {label} never goes {limit}.",
        "No weights can make the outputs reach these targets, so training moves the outputs onto a flat end "
        "of their activation function.",
        (cure,),
    )


def unscaled(facts: RunMeasurements) -> Diagnosis | None:
    """Name inputs that are far from the size at which units work, if the run suffers."""
    if cures.is_scaled(facts) or facts.settings.scale == "whiten" or not facts.has_trend:
        return None
    if facts.run.problem.dataset.image_size:
        return _unscaled_images(facts)
    sizes = facts.data.input_sizes
    largest = float(sizes.max())
    if not (facts.poor or symptoms.behind_linear_model(facts)) or not (largest > 10 or 0 < largest < 0.02):
        return None
    names = facts.run.problem.dataset.input_names
    name = names[int(sizes.argmax())] if names and facts.settings.scale != "pca" else "One input"
    return Diagnosis(
        "unscaled",
        f"{name} is typically {figure(largest)} in size; units work best near 1.",
        "Very large inputs saturate the units, so that the other inputs have almost no effect. Very small "
        "inputs hardly change their weights.",
        (cures.scale_inputs(facts),),
    )


def _unscaled_images(facts: RunMeasurements) -> Diagnosis | None:
    """Name images in which no single pixel is large, but many bright ones are together."""
    length = float(np.linalg.norm(facts.data.input_sizes))
    if length < _LONGEST_IMAGE or (facts.falling and not facts.ended):
        return None
    if not (evidence := symptoms.behind_linear_model(facts)):
        return None
    return Diagnosis(
        "unscaled",
        evidence,
        f"An image is an input vector of length {length:.0f}, where about 6 works best. One step then "
        "moves a unit's net input for all images at once, and hides the differences between them.",
        (cures.scale_inputs(facts),),
    )


def poorly_read(facts: RunMeasurements) -> Diagnosis | None:
    """Name what was lost in reading the pictures, if the run ends with a poor result."""
    notes, linear = facts.run.problem.dataset.notes, facts.data.linear_score
    if not (facts.ended and facts.has_trend) or not (SMALL_FACES in notes or COLOR_DISCARDED in notes):
        return None
    inputs_suffice = linear is not None and (linear.accuracy or 0) >= _GOOD_ACCURACY
    if rate_is_high(facts) or (inputs_suffice and symptoms.behind_linear_model(facts)):
        return None  # the settings are at fault
    if not (result := _poor_result(facts)):
        return None
    use_color = (Cure("Use color", {"color": True}),) if COLOR_DISCARDED in notes else ()
    if SMALL_FACES in notes:
        return Diagnosis(
            "uncropped",
            f"The photos are not cropped to their faces. {result}",
            "Most of the inputs are background, and the face falls on other inputs in each photo.",
            (Cure("Crop to the faces", {"fit": "face"}), *use_color),
        )
    return Diagnosis(
        "colorless",
        f"Only the pictures' brightness is used. {result}",
        "The pictures are in color, and the color may hold information that the brightness does not.",
        use_color,
    )


def _poor_result(facts: RunMeasurements) -> str:
    """Describe kept weights that leave much to be desired, or return an empty string."""
    kept, problem = facts.kept_scores, facts.run.problem
    if evidence := symptoms.near_chance(facts):
        return evidence
    results = [("training", kept.train_accuracy, kept.train_error)]
    if len(problem.validation):
        results.insert(0, ("validation", kept.validation_accuracy, kept.validation_error))
    for split, accuracy, error in results:
        if problem.coding.classes and accuracy < _GOOD_ACCURACY:
            return f"The kept weights get {accuracy:.0%} on {split}."
        if not problem.coding.classes and error > 0.25 * facts.data.guess_error:
            return f"The kept {split} error is {figure(error)}."
    return ""
