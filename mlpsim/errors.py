"""The errors that users are meant to read."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and, if it can, the cure."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work that called it."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """Return the error for a name that is not among `valid`, with the nearest one suggested."""
    names = list(valid)
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    advice = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return InputError(f"There is no {kind} called '{name}'. {advice}")
