"""Three signs that something is wrong, whatever the cause. A run that shows one is never called sound.

Each function returns the evidence in a sentence, or an empty string if the run does not show the symptom.
"""

import math

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.data.words import counted
from mlpsim.experiment.diagnosis.finding import figure
from mlpsim.experiment.diagnosis.measurements import RunMeasurements


def near_chance(facts: RunMeasurements) -> str:
    """Describe a run that does little better than always giving the commonest class, or the mean."""
    problem = facts.run.problem
    split = "validation" if len(problem.validation) else "train"
    part = problem.parts[split]
    if not problem.coding.classes:
        means = np.broadcast_to(problem.train.targets.mean(axis=0), part.targets.shape)
        guess, lowest = problem.score(part, means).error, float(facts.curve(f"{split}_error").min())
        if lowest < 0.9 * guess:
            return ""
        return f"The error is {figure(lowest)} at best; always saying the mean gives {figure(guess)}."

    if facts.weighs_classes:
        accuracy = facts.weighted_accuracy(facts.run.final_network, part)
        if accuracy.mistakes_left < 0.9:
            return ""
        return (
            f"With the class weights counted, the kept weights get {accuracy.of_network:.0%}; "
            f"always naming one class gets {accuracy.of_guessing:.0%}."
        )

    commonest = int(problem.class_counts("train").argmax())
    share = _share_of(problem, split, commonest)
    luck = math.sqrt(share * (1 - share) / len(part)) if split == "validation" else 0
    margin = min(max(1.5 * luck, (1 - share) / 10), (1 - share) / 4)
    kept = getattr(facts.kept_scores, f"{split}_accuracy")
    lately = float(np.median(facts.curve(f"{split}_accuracy")[-5:]))
    guessing = f"always saying “{problem.coding.classes[commonest]}”"
    if share == 1:
        return ""
    if kept <= share + 1e-6:
        return f"The kept weights get {kept:.0%}; {guessing} gets {share:.0%}."
    if kept <= share + margin + 1e-6:
        return f"The kept weights get {kept:.0%}, too close to the {share:.0%} of {guessing}."

    # The best epoch of a network that guesses is a lucky one, so it must clear chance by more.
    lucky = f"Its {kept:.0%} on {counted(len(part), 'example')} may be luck"
    if lately <= share + margin and kept <= share + max(2 * margin, 2.5 * luck) + 1e-6:
        return f"{lucky}: the last epochs get {lately:.0%}, and {guessing} gets {share:.0%}."
    trained, train_share = facts.kept_scores.train_accuracy, _share_of(problem, "train", commonest)
    if split == "validation" and trained <= train_share + (1 - train_share) / 10:
        return f"{lucky}: on training it gets {trained:.0%}, and {guessing} gets {train_share:.0%}."
    return ""


def _share_of(problem: Problem, split: str, answer: int) -> float:
    """Return the accuracy of always giving this answer."""
    part = problem.parts[split]
    return float(problem.coding.are_right(np.full(len(part), answer), part.truth).mean())


def behind_linear_model(facts: RunMeasurements) -> str:
    """Describe a run whose kept weights do far worse on the validation examples than ridge regression."""
    linear, kept = facts.data.linear_score, facts.kept_scores
    if linear is None or facts.weighs_classes:  # the linear model counts all classes alike
        return ""
    if linear.accuracy is None:
        error = kept.validation_error
        if error < max(1.3 * linear.error, linear.error + 0.05 * facts.data.guess_error):
            return ""
        return f"The kept validation error is {figure(error)}; a linear model gets {figure(linear.error)}."
    ours, theirs = kept.validation_accuracy, linear.accuracy
    luck = math.sqrt((ours * (1 - ours) + theirs * (1 - theirs)) / linear.examples)
    # A gap of two examples or fewer is never far, and one of 15 points is far even in a small set.
    if theirs - ours <= max(0.05, 2.5 / linear.examples, min(1.5 * luck, 0.15)):
        return ""
    return f"The kept weights get {ours:.0%} on validation; a linear model gets {theirs:.0%}."


def thrashing(facts: RunMeasurements, least_rise: float = 0.04) -> str:
    """Describe a training error that rises often, by `least_rise` of guessing's error in the mean epoch.

    Updates after each example always make the curve jitter a little.
    """
    name, recent, guess = "error", facts.recent[-60:], facts.data.guess_error
    if facts.weighs_classes:
        name, recent, guess = facts.run.loss_name, facts.recent_curve("train_loss")[-60:], facts.guess_loss
    moves = np.diff(recent)
    rises = moves[moves > 0]
    if len(rises) < len(moves) / 4 or rises.sum() / len(moves) < least_rise * guess:
        return ""
    return (
        f"The {name} jumps between {figure(recent.min())} and {figure(recent.max())}, "
        f"rising {len(rises)} times in {len(moves)}."
    )


def any_symptom(facts: RunMeasurements) -> str:
    """Describe the first symptom that the run shows."""
    return near_chance(facts) or behind_linear_model(facts) or thrashing(facts)
