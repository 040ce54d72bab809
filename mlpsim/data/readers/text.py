"""Decodes a user's text file, in whatever encoding it was saved."""


def decoded(content: bytes) -> tuple[str, str]:
    """Return the text and the name of its encoding. Both are empty if the content is not text."""
    import chardet

    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["cp874", "tis-620", "hz", "utf-7"],  # which it finds in °C, µg and ~{
        max_bytes=len(content) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    encoding = found["encoding"]
    return (content.decode(encoding, "replace"), encoding) if encoding else ("", "")
