"""Judges the answer to a question or a prediction."""

import math
import re
from collections.abc import Mapping, Sequence

from mlpsim.errors import InputError
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.expressions import value_text
from mlpsim.walkthroughs.format import ANSWER, Question
from mlpsim.walkthroughs.measures import Value


def as_number(text: str) -> float:
    """Read a number as people type it: 2,899 or 2 899, 0,5 or 0.5, with or without a percent sign."""
    plain = re.sub(r"[\s%]", "", text).replace("−", "-")
    grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    try:
        number = float(plain.replace(",", "" if grouped else "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError("Answer with one number, such as 25 or 0.5.")
    return number


def as_written(question: Question, shown_choices: Sequence[str], given: str) -> str:
    """Return a choice as the file has it, before its blanks were filled. Any other answer stays as it is."""
    written = [choice.text for choice in question.choices]
    if given in written:
        return given
    return dict(zip(shown_choices, written, strict=False)).get(given, given)


def check_form(question: Question, given: str) -> None:
    """Raise InputError for what is no answer at all, which does not count as an attempt."""
    if question.number:
        as_number(given)
    elif question.choices and given not in (choice.text for choice in question.choices):
        raise InputError("Choose one of the answers.")
    elif not given.strip():
        raise InputError("Write your answer first.")


def _exactly(number: float) -> str:
    return f"{number:.0f}" if number.is_integer() else f"{number:g}"


def right_answer(question: Question, workspace: Workspace, variables: Mapping[str, Value]) -> str:
    """Return the right answer. It is empty for free text, and where no choice fits what happened."""
    if question.number:
        value = question.number.value(workspace, variables)
        return _exactly(value) if question.within == "0" and isinstance(value, float) else value_text(value)
    return next((choice.text for choice in question.choices if choice.right.holds(workspace, variables)), "")


def judge(question: Question, given: str, workspace: Workspace, variables: Mapping[str, Value]) -> str | None:
    """Return None if the answer is right, and otherwise its hint, which may be empty."""
    if question.number:
        try:
            number = as_number(given)
        except InputError:  # a prediction from before the author made this a number
            return question.hint
        right = question.number.value(workspace, variables)
        if not isinstance(right, str) and abs(number - right) <= question.tolerance(right) < math.inf:
            return None
        variables = {**variables, ANSWER: number}
        return next((m.hint for m in question.mistakes if m.when.holds(workspace, variables)), question.hint)
    for choice in question.choices:
        if choice.text == given:
            return None if choice.right.holds(workspace, variables) else choice.hint or question.hint
    return question.hint if question.choices else None
