"""Bytes to text."""

import io
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import chardet

from search.errors import SearchError
from search.readers import limits
from search.readers.reading import whole

_SAMPLE_LINES = 200


def decoded(stream: BinaryIO, limit: int = limits.DOCUMENT_BYTES) -> str:
    data = whole(stream, limit, "one document")
    return io.TextIOWrapper(io.BytesIO(data), _encoding(io.BytesIO(data)), errors="replace").read().replace("\0", "")


def lines_of(stream: BinaryIO) -> Iterator[str]:
    text = io.TextIOWrapper(stream, _encoding(stream), errors="replace")
    for number, line in enumerate(iter(partial(text.readline, limits.WHOLE_BYTES // 2), ""), start=1):
        if len(line) == limits.WHOLE_BYTES // 2:
            raise SearchError(f"line {number} is {limits.too_large(limits.WHOLE_BYTES // 2, 'a line')}")
        yield line


def _encoding(stream: BinaryIO) -> str:
    """Only lines outside ASCII say anything about the encoding, and the first may come late in a large file."""
    sample = bytearray()
    count = 0
    for line in iter(partial(stream.readline, limits.MEGABYTE), b""):
        if not line.isascii() or b"\0" in line:
            sample += line
            if (count := count + 1) == _SAMPLE_LINES or len(sample) > limits.MEGABYTE:
                break
    stream.seek(0)
    found = chardet.detect(bytes(sample), encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample) or 1)
    if found["encoding"] is None:
        raise SearchError("binary data, not text")
    return found["encoding"]
