"""A user's text file, in whatever encoding it was saved."""

from pathlib import Path


def read_text(path: Path) -> str:
    return decoded(path.read_bytes())[0]


def decoded(content: bytes) -> tuple[str, str]:
    """The text and the name of its encoding, both empty if none fits.

    A table has too little prose to tell code pages apart: given them all, the library takes one café in
    UTF-8 for Korean. It would also reject rows of punctuation as noise, but for the threshold.
    """
    import charset_normalizer

    likely = [
        "ascii",
        "utf_8",
        "cp1252",
        "utf_16",
        "utf_32",
        *["utf_16_le", "utf_16_be"] * (0 in content[:4]),
    ]
    best = charset_normalizer.from_bytes(content, cp_isolation=likely, threshold=10).best()
    return (str(best), best.encoding.replace("_", "-")) if best is not None else ("", "")
