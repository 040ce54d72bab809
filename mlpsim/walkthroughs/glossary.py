"""The glossary, which is read from one TOML file for each topic, and the lookup of its terms."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path


def glossary_files() -> list[Path]:
    """Return the glossary's files. Each maps terms to their definitions."""
    return sorted(Path(str(files("mlpsim_resources")), "glossary").glob("*.toml"))


@cache
def glossary() -> dict[str, str]:
    """Return the definition of every term, in alphabetical order."""
    definitions: dict[str, str] = {}
    for path in glossary_files():
        definitions |= tomllib.loads(path.read_text(encoding="utf-8"))
    return {term: definitions[term] for term in sorted(definitions, key=str.casefold)}


def comparable(words: str) -> str:
    """Return the words in lower case, without hyphens and without a symbol in parentheses such as (η)."""
    without_symbol = re.sub(r"\(.*\)", "", words)
    return " ".join(without_symbol.replace("-", " ").casefold().split())


def find_term(words: str) -> str | None:
    """Return the glossary's term for these words, which may be its regular plural, or None if it has none."""
    terms = {comparable(term): term for term in glossary()}
    wanted = comparable(words)
    singulars = (wanted, wanted.removesuffix("s"), wanted.removesuffix("es"), re.sub("ies$", "y", wanted))
    return next((terms[singular] for singular in singulars if singular in terms), None)
