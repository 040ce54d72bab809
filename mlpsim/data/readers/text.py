"""A user's text file, in whatever encoding it was saved."""

from pathlib import Path


def read_text(path: Path) -> str:
    return decoded(path.read_bytes())[0]


def decoded(content: bytes) -> tuple[str, str]:
    """The text and the name of its encoding, both empty if it is no text."""
    import charset_normalizer

    best = charset_normalizer.from_bytes(content).best()
    return (str(best), best.encoding.replace("_", "-")) if best is not None else ("", "")
