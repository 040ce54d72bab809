"""Writes a lab without its solutions and right answers.

The copy is built from the keys that are listed here, so a key that is added to the format stays out of it.
"""

import hashlib
import json
import math
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.walkthroughs.expressions import Expression
from mlpsim.walkthroughs.format import Step, StudentTask, Walkthrough
from mlpsim.walkthroughs.prose import blanks_in, picture_path, tokens_in

_HEADER_KEYS = ("version", "minutes", "summary", "seeds")
_STEP_KEYS = ("was", "setup", "project", "do", "show", "views", "spotlight", "lock", "only")
_TASK_KEYS = ("goal", "check", "hint", "points")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)

Block = dict[str, Any]


def student_text(lab: Walkthrough) -> str:
    """Return the Markdown of the student copy."""
    parts = [f"# {lab.title}", _uncommented(lab.about), _fenced(_header(lab))]
    for step, block in zip(lab.steps, _blocks(lab), strict=True):
        parts += [f"## {step.title}", _uncommented(step.text), _fenced(block)]
    return "\n\n".join(filter(None, parts)) + "\n"


def lab_version(lab: Walkthrough) -> str:
    """Return a hash of what students are given. It is the same for a lab and for its student copy.

    The right answers and the points are left out, so that a teacher can correct those afterwards.
    """
    steps = [
        [step.key, _uncommented(step.text).split(), _without_points(block)]
        for step, block in zip(lab.steps, _blocks(lab), strict=True)
    ]
    digest = hashlib.sha256(json.dumps([lab.title, _header(lab), steps], sort_keys=True).encode())
    for path in filter(os.path.isfile, named_data(lab)):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]


def named_data(lab: Walkthrough) -> list[Path]:
    """Return the files and folders of data, and the projects, that the steps open."""
    paths = []
    for step in lab.steps:
        changes = [action.value for action in step.block.do if action.name == "set"]
        for settings in (step.block.setup or {}, *changes):
            named = [Path(settings[key]) for key in PATH_KEYS if key in settings]
            paths += [path for path in named if path.is_absolute()]  # The others name built-in data.
        if step.block.project:
            paths.append(step.block.project)
    return list(dict.fromkeys(paths))


def named_pictures(lab: Walkthrough) -> list[Path]:
    """Return the pictures that the student copy shows. One in an explanation is not among them."""
    texts = [lab.about, *(step.text for step in lab.steps), *_texts_in(_blocks(lab))]
    tokens = [token for text in texts if "![" in text for token in tokens_in(_uncommented(text))]
    return [picture_path(token, lab.path.parent) for token in tokens if token.type == "image"]


def _header(lab: Walkthrough) -> Block:
    header = {**_kept(lab.written_header, _HEADER_KEYS), "student_copy": "yes"}
    setups = lab.written_header.get("setups") or {}
    used = {_base_of(step.written.get("setup")) for step in lab.steps}
    for name in reversed(setups):  # A setup can build only on one above it.
        if name in used:
            used.add(_base_of(setups[name]))
    if kept := {name: setup for name, setup in setups.items() if name in used}:
        header["setups"] = kept
    return header


def _base_of(setup: Any) -> Any:
    return setup.get("preset") if isinstance(setup, Mapping) else setup


def _blocks(lab: Walkthrough) -> list[Block]:
    """Return each step's block. A value is remembered only if something that the student has reads it."""
    blocks = [_block(step) for step in lab.steps]
    read: set[str] = set()
    for step, block in zip(reversed(lab.steps), reversed(blocks), strict=True):
        texts = [_uncommented(step.text), *_texts_in(block)]
        read.update(
            name for text in texts for blank in blanks_in(text) for name in Expression.parse(blank).names
        )
        if task := step.block.task:
            remembered = {name: value for name, value in task.remember.items() if name in read}
            if remembered:
                block["task"]["remember"] = {name: value.text for name, value in remembered.items()}
            for condition in (task.check, *(each.when for each in task.mistakes), *remembered.values()):
                read.update(condition.names)
    return blocks


def _block(step: Step) -> Block:
    block = _kept(step.written, _STEP_KEYS)
    if step.block.predict:
        block["predict"] = _question(step.written["predict"])
    if task := step.block.task:
        block["task"] = {**_kept(step.written["task"], _TASK_KEYS), "training": _training(task)}
        if task.mistakes:
            block["task"]["mistakes"] = [
                {"when": each.when.text, "hint": each.hint} for each in task.mistakes
            ]
    if step.block.ask:
        block["ask"] = _question(step.written["ask"])
    return block


def _question(written: Mapping[str, Any]) -> Block:
    question = _kept(written, ("question", "points"))
    if choices := written.get("choices"):
        question["choices"] = [choice if isinstance(choice, str) else choice["text"] for choice in choices]
    if "number" in written:
        question["number"] = "yes"
    return question


def _training(task: StudentTask) -> str:
    """Return how much training the task takes, which decides when an attempt at it is over."""
    if task.trains_to_the_end:
        return "whole"
    return "some" if task.trains else "none"


def _kept(written: Mapping[str, Any], keys: tuple[str, ...]) -> Block:
    return {key: written[key] for key in keys if key in written}


def _without_points(block: Block) -> Block:
    return {
        key: _without_points(value) if isinstance(value, dict) else value
        for key, value in block.items()
        if key != "points"
    }


def _texts_in(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    else:
        for each in part.values() if isinstance(part, Mapping) else part:
            yield from _texts_in(each)


def _uncommented(text: str) -> str:
    return _COMMENT.sub("", text).strip()


def _fenced(block: Block) -> str:
    if not block:
        return ""
    # A round trip through JSON leaves no shared parts, which YAML would write as aliases.
    text = yaml.safe_dump(json.loads(json.dumps(block)), sort_keys=False, allow_unicode=True, width=math.inf)
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}yaml\n{text}{fence}"
