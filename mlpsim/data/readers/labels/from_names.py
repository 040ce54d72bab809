"""Finds the labels in file names such as cat_sad_01.png, apart from what a camera or a program wrote."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

from mlpsim.data.readers.names import image_stem, is_filler, split_called

WHOLE_NAME = "file name"  # the label that is a file's name without its number
FIELD = re.compile(r"name \d+")

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH_NAME = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DATE = (
    rf"(?<!\d)(?:{_YEAR}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d*"
    rf"|{_YEAR}[-_. ]{_MONTH}[-_. ]{_DAY}"
    rf"|{_DAY}[-_. ]{_DAY}[-_. ]{_YEAR}"
    rf"|{_DAY}[-_. ]?{_MONTH_NAME}[-_. ]?{_YEAR}"
    rf"|{_MONTH_NAME}[-_. ]{_DAY},?[-_. ]{_YEAR}"
    r"|\d\d?[-.:]\d\d[-.:]\d\d)(?!\d)"  # a date with a short year, or a time
)
_TIME = r"(?:[\W_]*(?:\d+|(?:at|um|om|à|às|a las|alle|kl|[ap]m|[thmsz]|wa)(?![a-z])))*"
_CAMERA = r"(?:fb_img|img|mvimg|dsc[nf]?|dcim|pxl|dji|gopr|imgp|vid)[-_ ]?e?"
_PROGRAM = r"(?:(?:whatsapp \w+|photo on|photo|image|signal|win|scan|snapchat|vlcsnap)[-_ ]+)"
_CAMERA_MODE = r"(?:[-_.~ ](?:hdr|mp|pro|edited|cover|burst\d*|(?-i:NIGHT|PORTRAIT|PANO))(?![a-z]))*"
_AUTOMATIC = re.compile(
    rf"^(?:screen ?shot|bildschirmfoto|capture d.écran|captura de \w+).*{DATE}.*"
    rf"|(?:(?<![^\W_])(?:{_CAMERA}|{_PROGRAM}))?{DATE}{_TIME}{_CAMERA_MODE}"
    rf"|(?<![^\W_]){_CAMERA}\d{{3,}}{_CAMERA_MODE}"
    r"|_(?:jpe?g|png|bmp|webp)\.rf\.[0-9a-f]+$",  # which Roboflow appends
    re.IGNORECASE,
)
_GENERIC = re.compile(
    rf"{_CAMERA}|{_YEAR}|download|screenshot|untitled|unnamed|frame|scan|copy", re.IGNORECASE
)
_NUMBER_AT_END = re.compile(r"[-_.# ]*\d*(?: ?\(\d+\))?(?:[-_ ]+copy(?: \(?\d+\)?)?)?$", re.IGNORECASE)
_SEPARATORS = re.compile(r"[_.-]+")
_HIDDEN = "\0"  # stands for a character that a camera or a program wrote
_MOST_FIELDS = 12


def labels_in_names(names: Sequence[str], asked: Collection[str]) -> dict[str, Sequence[str]]:
    """Return the whole names and every field. A field of dates is empty unless it is `asked` for."""
    stems = [image_stem(name).strip("_-") for name in names]
    chosen_by_people = [_with_automatic_parts_hidden(stem) for stem in stems]
    labels: dict[str, Sequence[str]] = {WHOLE_NAME: [_without_number(stem) for stem in chosen_by_people]}
    for label, values in _fields(chosen_by_people).items():
        labels[label] = ["" if _HIDDEN in value else value for value in values]
    if any(map(FIELD.fullmatch, asked)):
        for label, values in _fields(stems).items():
            if label in asked and 2 * labels[label].count("") > len(names):
                labels[label] = values
    return labels


def is_generic(value: str) -> bool:
    """Return whether the value is a split's name, a year, or a word such as "image" or "download"."""
    return split_called(value) is not None or is_filler(value) or bool(_GENERIC.fullmatch(value))


def _with_automatic_parts_hidden(stem: str) -> str:
    """Hide dates, times and serial numbers. The separators stay, so that the fields keep their numbers."""

    def hidden(text: str) -> str:
        return re.sub(r"[^_.-]", _HIDDEN, text)

    stem = _AUTOMATIC.sub(lambda match: hidden(match[0]), stem)
    if stem.rstrip(f"{_HIDDEN}_.-").isdecimal():
        return hidden(stem)
    return stem


def _without_number(stem: str) -> str:
    """Return "Ann Lee" for "Ann Lee (3)", and likewise for "Ann Lee 3" and "Ann Lee_0003"."""
    written = stem.replace(_HIDDEN, "").strip("-_. ")
    return _NUMBER_AT_END.sub("", written, count=1)


def _fields(stems: Sequence[str]) -> dict[str, Sequence[str]]:
    rows = [_SEPARATORS.split(stem)[:_MOST_FIELDS] for stem in stems]
    return {f"name {number}": field for number, field in enumerate(zip_longest(*rows, fillvalue=""), start=1)}
