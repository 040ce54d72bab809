"""A walkthrough's Markdown as HTML, with typeset formulas and the student's own numbers filled in."""

from __future__ import annotations

import base64
import html
import mimetypes
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from mlpsim.errors import InputError
from mlpsim.walkthroughs.glossary import find_term, glossary

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_BLANK = re.compile(r"\{\{ (.+?) \}\}", re.DOTALL)  # the spaces tell it from LaTeX's braces
_TIGHT_BLANK = re.compile(r"\{\{\w.*|(?<!\S)\S*\w\}\}")  # from a word's start only, or long words are slow
_TERM = re.compile(r"\[\[([^\W\d_][^\[\]|]*)(?:\|([^\[\]|]+))?\]\]")  # [[term]] or [[term|other words]]
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)  # any other link could start a program


class QuotedMistake(InputError):
    """This error keeps the faulty words, by which its line can be found in a longer text."""

    def __init__(self, message: str, words: str) -> None:
        super().__init__(message)
        self._words = words.strip().partition("\n")[0]

    def lines_into(self, lines: Iterable[str]) -> int:
        return next((place for place, line in enumerate(lines) if self._words in line), 0)


class Formula(NamedTuple):
    svg: str
    width: float
    height: float
    depth: float  # how far it hangs below the line of text


def markdown() -> MarkdownIt:
    """Return a parser for Markdown with tables, formulas and glossary terms. Raw HTML stays text."""
    from markdown_it import MarkdownIt  # not at every launch
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.inline.ruler.before("link", "term", _read_term)
    return parser.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )


def _read_term(state: StateInline, silent: bool) -> bool:
    """Read a link to the glossary, if one begins at the parser's position."""
    found = _TERM.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        token = state.push("term", "", 0)
        token.info, token.content, token.markup = " ".join(found[1].split()), found[2] or found[1], found[0]
    state.pos = found.end()
    return True


@cache
def typeset(latex: str, inline: bool, size: float = 15, color: str = "#1b1f27") -> Formula:
    import ziamath  # takes a while

    ziamath.config.svg2 = False  # Qt cannot draw SVG 2's symbols
    try:
        formula = ziamath.Latex(latex.strip(), size=size, inline=inline, color=color)
        width, height = formula.getsize()
        return Formula(formula.svg(), width + 2, height + 2, 1 - formula.getyofst())
    except Exception as error:  # the LaTeX parser raises a dozen unrelated kinds
        message = f"The formula '{' '.join(latex.split())}' cannot be typeset. Check its braces."
        raise QuotedMistake(message, latex) from error


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def svg_formula(latex: str, inline: bool) -> str:
    formula = typeset(latex, inline)
    source = data_address("image/svg+xml", formula.svg.encode())
    return f'<img src="{source}" alt="{html.escape(latex)}" style="vertical-align:{-formula.depth:.1f}px">'


def picture_path(token: Token, folder: Path) -> Path:
    address = unquote(str(token.attrs["src"]))
    path = folder / address
    exists = os.path.isfile(path)  # noqa: PTH113  # Path's own raises for a name too long
    if not (exists and (mimetypes.guess_type(path)[0] or "").startswith("image/")):
        raise QuotedMistake(f"There is no picture '{address}' beside the walkthrough.", address)
    return path


def tokens_in(text: str) -> Iterator[Token]:
    for token in markdown().parse(text):
        yield token
        yield from token.children or ()


def terms_in(text: str) -> list[str]:
    """Return the terms that a text links to the glossary, as its author wrote them."""
    if "[[" not in text:
        return []
    return [token.info for token in tokens_in(text) if token.type == "term"]


def check_prose(text: str, folder: Path) -> None:
    for token in tokens_in(text):
        if token.type == "text" and (slip := _TIGHT_BLANK.search(token.content)):
            message = f"Write '{slip[0][:30]}' with a space inside each pair of braces: {{{{ epoch }}}}"
            raise QuotedMistake(message, slip[0])
        if token.type.startswith("math"):
            braces = re.sub(r"\\.", "", token.content)
            if braces.count("{") != braces.count("}"):
                message = f"The formula '{token.content.strip()}' cannot be typeset. Check its braces."
                raise QuotedMistake(message, token.content)
            typeset(token.content, token.type == "math_inline")
        elif token.type == "image":
            picture_path(token, folder)


def embedded_picture(path: Path, description: str) -> str:
    """Return an image tag that holds the picture's file."""
    source = data_address(mimetypes.guess_type(path)[0] or "", path.read_bytes())
    return f'<img style="max-width:100%" src="{source}" alt="{html.escape(description)}">'


def term_with_tooltip(term: str, words: str) -> str:
    """Return the words as HTML for a browser, which shows the term's definition on hover."""
    return f'<abbr title="{html.escape(glossary()[term])}">{html.escape(words)}</abbr>'


def to_html(
    text: str,
    folder: Path,
    formula: Callable[[str, bool], str] = svg_formula,
    picture_tag: Callable[[Path, str], str] = embedded_picture,
    term_tag: Callable[[str, str], str] = term_with_tooltip,
) -> str:
    """Return the text as HTML. Pictures are embedded, so it needs no other file."""

    def picture(token: Token) -> str:
        try:
            return picture_tag(picture_path(token, folder), token.content)
        except (InputError, OSError):  # a hand-in may quote an earlier version
            return html.escape(token.content)

    def term(token: Token) -> str:
        found = find_term(token.info)
        return term_tag(found, token.content) if found else html.escape(token.markup)

    def math(token: Token) -> str:
        try:
            return formula(token.content, token.type == "math_inline")
        except InputError:  # it was checked before its blanks were filled
            return html.escape(token.content)

    def link(token: Token) -> str:
        address = str(token.attrs["href"])
        return f'<a href="{html.escape(address)}">' if _WEB.match(address) else "<a>"

    rules: dict[str, Callable[[Token], str]] = {
        "math_inline": math,
        "math_block": lambda token: f'<p align="center">{math(token)}</p>',
        "math_inline_double": lambda token: f'</p><p align="center">{math(token)}</p><p>',
        "link_open": link,
        "image": picture,
        "term": term,
    }
    parser = markdown()
    for name in rules:
        parser.add_render_rule(name, lambda _, tokens, at, *__: rules[tokens[at].type](tokens[at]))
    return re.sub(r"<p>\s*</p>", "", parser.render(text))


def blanks_in(text: str) -> list[str]:
    return _BLANK.findall(text)


def as_typed(text: str) -> str:
    """Return Markdown that shows `text` as it is."""
    return re.sub(r"([\\`*_\[\]<>$&#|!])", r"\\\1", text)


def filled(text: str, value_of: Callable[[str], str]) -> str:
    """Replace each {{ blank }}. A value, such as a class's name, never becomes markup."""
    return _BLANK.sub(lambda blank: as_typed(value_of(blank[1])), text)
