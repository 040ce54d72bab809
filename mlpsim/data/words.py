"""Writes parts of sentences about data, for every layer that needs one."""

import shlex
from collections.abc import Mapping


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def read_as_line(reading: Mapping[str, str]) -> str:
    """Return `Problem.reading` as a line for the terminal, with each guess in the form that --set takes."""
    settings = " ".join(shlex.quote(f"{key}={value}") for key, value in reading.items())
    return f"Read as: {settings}. Change any of these with --set."
