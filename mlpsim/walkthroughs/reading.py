"""Reads a walkthrough's Markdown: `#` is its title, each `##` a step, and a yaml block what a step does."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from mlpsim.data.readers.text import decoded
from mlpsim.errors import InputError
from mlpsim.walkthroughs.blocks import YamlBlock, error_at
from mlpsim.walkthroughs.course import name_of
from mlpsim.walkthroughs.format import Header, Scope, Setup, Step, StepBlock, Walkthrough
from mlpsim.walkthroughs.prose import QuotedMistake, markdown

VERSION = 2
SUFFIXES = (".md", ".markdown")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?^(---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


@dataclass
class _Section:
    title: str
    line: int
    paragraphs: list[tuple[int, str]] = field(default_factory=list)  # each with its line
    block: YamlBlock | None = None


def is_walkthrough(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_walkthrough(path: Path) -> Walkthrough:
    """Return the walkthrough, or raise InputError with the file and line of the first mistake in it."""
    try:
        text, encoding = decoded(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if not encoding or "\0" in text:
        raise InputError(f"{path} is not plain text in an encoding that mlpsim knows. Save it as UTF-8.")
    opening, *sections = _sections(text, path)
    scope = Scope(path.absolute().parent)
    header = _header(opening.block, scope)
    scope.is_student_copy = header.student_copy
    about = _text(opening, scope, path)
    steps: list[Step] = []
    for section in sections:
        if section.title in (step.title for step in steps):
            message = f"Two steps are called '{section.title}'. Progress goes by title."
            raise error_at(path, section.line, message)
        step = _step(section, scope, path)
        if step.key in (earlier.key for earlier in steps):
            raise error_at(path, section.line, f"Two steps keep their progress under the title '{step.key}'.")
        steps.append(step)
    if not steps:
        raise error_at(
            path, opening.line, "There are no steps. Begin each with a heading such as: ## First run"
        )
    if not steps[0].starts_an_experiment:
        raise error_at(
            path, steps[0].line, "The first step needs a yaml block with a setup, as in: setup: xor"
        )
    return Walkthrough(
        name=name_of(path),
        path=path.absolute(),
        title=opening.title,
        about=about,
        minutes=header.minutes,
        steps=tuple(steps),
        version=header.version,
        has_student_seeds=header.seeds == "student",
        is_student_copy=header.student_copy,
        written_header=opening.block.content if opening.block else {},
    )


def _sections(text: str, path: Path) -> list[_Section]:
    text = re.sub(r"\r\n?", "\n", text)
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines, tokens = text.split("\n"), markdown().parse(text)
    sections: list[_Section] = []
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        first, end = token.map
        if token.tag == ("h2" if sections else "h1"):
            if not tokens[index + 1].content:
                raise error_at(path, first + 1, "This heading needs a title.")
            sections.append(_Section(tokens[index + 1].content, first + 1))
        elif not sections:
            break
        elif token.type == "fence" and token.info.strip().lower() in ("yaml", "yml"):
            if sections[-1].block:
                raise error_at(path, first + 1, "A step has one yaml block. Begin another step with ##.")
            if re.search(rf"^{token.markup}\w", token.content, re.MULTILINE):  # the next block's beginning
                raise error_at(path, first + 1, f"This block is not closed. End it with {token.markup}")
            sections[-1].block = YamlBlock(token.content, path, first + 2)
        elif (
            token.type == "fence"
            and not token.info
            and token.content.partition(":")[0] in StepBlock.model_fields
        ):
            raise error_at(path, first + 1, f"This block needs its label. Begin it with {token.markup}yaml")
        else:
            sections[-1].paragraphs.append((first + 1, "\n".join(lines[first:end])))
    if not sections:
        raise error_at(path, 1, "A walkthrough begins with its title, such as: # Learning rates")
    return sections


def _header(block: YamlBlock | None, scope: Scope) -> Header:
    if block is None:
        return Header()
    version = str(block.part("version"))
    if version.isdecimal() and float(version) > VERSION:
        raise block.error_at(("version",), "It was written for a newer mlpsim. Update mlpsim to play it.")
    for name, given in block.read(dict, block.part("setups") or {}, scope, "setups").items():
        scope.setups = {**scope.setups, name: block.read(Setup, given, scope, "setups", name)}
    rest = {key: value for key, value in block.read(dict, block.content, scope).items() if key != "setups"}
    header: Header = block.read(Header, rest, scope)
    return header


def _step(section: _Section, scope: Scope, path: Path) -> Step:
    scope.used = set()
    text, block = _text(section, scope, path), StepBlock()
    if source := section.block:
        place = "task", "remember"
        scope.remembered += source.read(dict, source.part(*place) or {}, scope, *place)
        block = source.read(StepBlock, source.content, scope)
    written = source.content if source else {}
    if source and block.setup is not None and "source" not in block.setup:
        raise source.error_at(("setup",), "A setup needs a preset or a source.")
    terms = frozenset(scope.terms)  # The first step also gets those of the question above it.
    scope.terms = set()
    return Step(section.title, section.line, text, block, written, frozenset(scope.used), terms)


def _text(section: _Section, scope: Scope, path: Path) -> str:
    for line, paragraph in section.paragraphs:
        try:
            scope.prose(paragraph)
        except QuotedMistake as error:
            raise error_at(path, line + error.lines_into(paragraph.split("\n")), error) from None
    return "\n\n".join(paragraph for _, paragraph in section.paragraphs)
