"""Bytes to text."""

import chardet

MOST_BYTES = 32 << 20  # of one document; a 1,000-page book is about 3 MB
TOO_LARGE = f"larger than the limit of {MOST_BYTES >> 20} MB for one document; split it"


def encoding_of(sample: bytes) -> str | None:
    """The encoding of a text, or None for binary data."""
    return chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample) or 1)["encoding"]
