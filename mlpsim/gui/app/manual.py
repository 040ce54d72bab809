"""Reads the manual's Markdown pages, lists their sections, and searches them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

INDEX = "README.md"


@dataclass
class ManualSection:
    """A heading, and the plain text from there to the next heading."""

    page: str
    anchor: str
    title: str
    level: int
    text: str = ""

    @property
    def address(self) -> str:
        return f"{self.page}#{self.anchor}"


def manual_folder() -> Path:
    return Path(str(files("mlpsim_manual")))


def manual_parser() -> MarkdownIt:
    """Return a new Markdown parser. The library is imported here, since a launch does not need it."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")


@cache
def page_tokens(page: str) -> list[Token]:
    """Parse the page with this path in the manual. Each heading gets the `id` that GitHub gives."""
    tokens = manual_parser().parse((manual_folder() / page).read_text(encoding="utf-8"))
    seen: Counter[str] = Counter()
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            anchor = re.sub(r"[^\w -]", "", _plain_text(tokens[place + 1]).lower()).replace(" ", "-")
            token.attrSet("id", f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return tokens


@cache
def page_sections(page: str) -> list[ManualSection]:
    """Return a page's sections in order. The first one has the page's title."""
    sections: list[ManualSection] = []
    tokens = page_tokens(page)
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _plain_text(tokens[place + 1])
            sections.append(ManualSection(page, str(token.attrs["id"]), title, level=int(token.tag[1:])))
        elif token.content:
            sections[-1].text += f" {_plain_text(token)}"
    return sections


def page_groups() -> dict[str, list[str]]:
    """Return the pages that the index links to, under the index's headings."""
    groups: dict[str, list[str]] = {}
    tokens, heading = page_tokens(INDEX), ""
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = _plain_text(tokens[place + 1])
        for child in token.children or ():
            if child.type == "link_open":
                groups.setdefault(heading, []).append(str(child.attrs["href"]))
    return groups


def search_manual(query: str) -> list[ManualSection]:
    """Return the sections that hold every word. Matching titles come first, and then the manual's order."""
    words = query.casefold().split()
    pages = [page for group in page_groups().values() for page in group]
    found = [
        section
        for page in pages
        for section in page_sections(page)
        if all(word in section.text.casefold() for word in words)
    ]
    return sorted(found, key=lambda section: -sum(word in section.title.casefold() for word in words))


def _plain_text(token: Token) -> str:
    if token.children is None:
        return token.content
    return "".join(" " if child.type == "softbreak" else child.content for child in token.children)
