"""Refuses by name the text formats that are not rows and columns, since they would load as nonsense."""

import re

from mlpsim.errors import InputError

_HEAD = 20_000
_NUMBER = r"[-+]?[\d.]++(?:[eE][-+]?\d+)?"
_COMMENTS = r"(?:\s*+#[^\n]*+)*+\s*+"
# How each format begins.
_FORMATS = {
    "JSON, HTML or the like": r"""(?i)\s*(<[?!]|<(html|table|svg)\b|\[\s*[\[{]|\{\s*["']|\{\\rtf)""",
    "in the LIBSVM (SVMlight) format": rf"{_COMMENTS}(?:{_NUMBER}(?:,\d+)*(?:[ \t]+qid:\d+)?"
    rf"(?:[ \t]+(?:0|[1-9]\d*):(?!0\d){_NUMBER})++[ \t]*(?:#[^\n]*)?(?:\n+|\Z)){{2}}",
    "in Vowpal Wabbit's format": rf"\s*(?:{_NUMBER}(?: [^|\n]*)? \|\w* [^|\s]+:{_NUMBER}[^\n]*\n){{2}}",
    "in the Proben1 format": r"\s*bool_in\s*=",
    "an SNNS pattern file": r"\s*SNNS pattern definition file",
    "in the Matrix Market format": r"%%MatrixMarket",
    "in the FASTA format": r">[^\n]*\n[A-Za-z*-]{10,}\n",
    "an SQL script": r"(?i)(?:\s*+--[^\n]*+)*+\s*+(CREATE TABLE|INSERT INTO|DROP TABLE|BEGIN TRANSACTION)\b",
}


def refuse_other_formats(text: str, title: str) -> None:
    head = text[:_HEAD]
    name = next((name for name, start in _FORMATS.items() if re.match(start, head)), None)
    if name is None and _is_fann(text):
        name = "in FANN's training format"
    if name is None and _is_scikit_learn(text):
        name = "in the format of scikit-learn's own data files, with counts in its first line"
    if name:
        raise InputError(f"{title} is {name}, not rows and columns. Save it as CSV or xlsx.")


def _is_fann(text: str) -> bool:
    """Return whether the first line counts the examples, the inputs and the outputs, as FANN's does."""
    counts = re.match(r"\s*(\d{1,9})[ \t]+(\d{1,9})[ \t]+(\d{1,9})[ \t]*\n", text)
    if not counts:
        return False
    examples, inputs, outputs = map(int, counts.groups())
    return min(examples, inputs, outputs) > 0 and len(text.split()) == 3 + examples * (inputs + outputs)


def _is_scikit_learn(text: str) -> bool:
    """Return whether the first line counts the examples and the inputs, and then names the classes."""
    counts = re.match(r"(\d{1,9}),(\d{1,9})(?:,[A-Za-z]\w*){2,}\n(.*)", text)
    if not counts:
        return False
    return text.strip().count("\n") == int(counts[1]) and counts[3].count(",") == int(counts[2])
