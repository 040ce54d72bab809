"""A walkthrough's Markdown as HTML, with typeset formulas and the student's own numbers filled in."""

import base64
import html
import mimetypes
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mlpsim.errors import InputError

_BLANK = re.compile(r"\{\{ (.+?) \}\}", re.DOTALL)  # the spaces tell it from LaTeX's braces


class Formula(NamedTuple):
    svg: str
    width: float
    height: float
    depth: float  # how far it hangs below the line of text


def markdown() -> MarkdownIt:
    """Raw HTML stays text."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)


@cache
def typeset(latex: str, inline: bool, size: float = 15, color: str = "#1b1f27") -> Formula:
    import ziamath  # takes a while

    ziamath.config.svg2 = False  # Qt cannot draw SVG 2's symbols
    try:
        formula = ziamath.Latex(latex.strip(), size=size, inline=inline, color=color)
        width, height = formula.getsize()
        return Formula(formula.svg(), width + 2, height + 2, 1 - formula.getyofst())
    except Exception as error:  # the LaTeX parser raises a dozen unrelated kinds
        raise InputError(f"The formula '{latex.strip()}' cannot be typeset. Check its braces.") from error


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def svg_formula(latex: str, inline: bool) -> str:
    formula = typeset(latex, inline)
    source = data_address("image/svg+xml", formula.svg.encode())
    return f'<img src="{source}" alt="{html.escape(latex)}" style="vertical-align:{-formula.depth:.1f}px">'


def picture_path(token: Token, folder: Path) -> Path:
    address = unquote(str(token.attrs["src"]))
    path = folder / address
    if not (path.is_file() and (mimetypes.guess_type(path)[0] or "").startswith("image/")):
        raise InputError(f"There is no picture '{address}' beside the walkthrough.")
    return path


def tokens_in(text: str) -> Iterator[Token]:
    for token in markdown().parse(text):
        yield token
        yield from token.children or ()


def check_prose(text: str, folder: Path) -> None:
    for token in tokens_in(text):
        if token.type.startswith("math"):
            typeset(token.content, token.type == "math_inline")
        elif token.type == "image":
            picture_path(token, folder)


def to_html(text: str, folder: Path, formula: Callable[[str, bool], str] = svg_formula) -> str:
    """Pictures are embedded, so the result needs no other file."""

    def picture(token: Token) -> str:
        try:
            path = picture_path(token, folder)
        except InputError:  # a hand-in may quote an earlier version
            return html.escape(token.content)
        source = data_address(mimetypes.guess_type(path)[0] or "", path.read_bytes())
        return f'<img style="max-width:100%" src="{source}" alt="{html.escape(token.content)}">'

    rules: dict[str, Callable[[Token], str]] = {
        "math_inline": lambda token: formula(token.content, True),
        "math_block": lambda token: f'<p align="center">{formula(token.content, False)}</p>',
        "image": picture,
    }
    parser = markdown()
    for name in rules:
        parser.add_render_rule(name, lambda _, tokens, at, *__: rules[tokens[at].type](tokens[at]))
    return str(parser.render(text))


def blanks_in(text: str) -> list[str]:
    return _BLANK.findall(text)


def as_typed(text: str) -> str:
    """Markdown that shows `text` as it is."""
    return re.sub(r"([\\`*_\[\]<>$&#|!])", r"\\\1", text)


def filled(text: str, value_of: Callable[[str], str]) -> str:
    """With each {{ blank }} replaced. A value, such as a class's name, never becomes markup."""
    return _BLANK.sub(lambda blank: as_typed(value_of(blank[1])), text)
