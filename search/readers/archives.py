"""gzip and ZIP. Nothing is unpacked to disk."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO, cast

from search.errors import SearchError
from search.readers import limits, read_part, read_stream
from search.readers.faults import Fault
from search.readers.reading import Item, Reading, whole
from search.readers.selection import select
from search.readers.slack_export import read_channel

BOMB = f"unpacks to over {limits.PACKING} times its size, or over {limits.STREAMED_BYTES >> 30} GB; unpack it yourself"


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    if reading.name.endswith(".gz"):
        inner = replace(reading.inside(""), source=reading.source)
        yield from read_stream(cast(BinaryIO, io.BufferedReader(_Unzipped(stream))), reading.name[:-3], inner)
        return
    # Seeking backwards in a packed stream starts it again, so an archive inside another is held in memory.
    archive = _checked(io.BytesIO(whole(stream)) if reading.depth else stream)

    def open_member(name: str) -> BinaryIO:
        return cast(BinaryIO, archive.open(name))

    members = {each.filename: each for each in archive.infolist() if not each.is_dir()}
    for choice in select(list(members), open_member, reading.options):
        source = f"{reading.source}/{choice.name}"
        if choice.objection:
            yield Fault(source, choice.objection, effect="unread" if choice.doubtful else "skipped")
        elif choice.days:
            export, _, channel = choice.name.rpartition("/")
            within = replace(reading, source=source)
            yield from read_channel(open_member, channel, choice.days, within, f"{export}/" if export else "")
        elif members[choice.name].flag_bits & 1:
            yield Fault(source, "encrypted; unpack it with its password")
        else:
            with open_member(choice.name) as member:
                yield from read_part(member, choice.name, reading)


def office_package(stream: BinaryIO) -> BinaryIO:
    """An Office file is a ZIP that its library unpacks whole."""
    package = io.BytesIO(whole(stream))
    if zipfile.is_zipfile(package):
        _checked(package)
    package.seek(0)
    return package


def _checked(stream: BinaryIO) -> zipfile.ZipFile:
    """zipfile never yields more of a member than the archive declares."""
    archive = zipfile.ZipFile(stream)
    if len(archive.infolist()) > limits.ARCHIVE_MEMBERS:
        raise SearchError(f"has over {limits.ARCHIVE_MEMBERS:,} members; split it")
    _weigh(sum(each.file_size for each in archive.infolist()), stream.seek(0, io.SEEK_END))
    return archive


def _weigh(unpacked: int, packed: int) -> None:
    if unpacked > min(max(limits.PACKING * packed, limits.FREELY_UNPACKED), limits.STREAMED_BYTES):
        raise SearchError(BOMB)


class _Unzipped(io.RawIOBase):
    """gzip declares no size that can be trusted, so it is weighed as it unpacks."""

    def __init__(self, packed: BinaryIO) -> None:
        self._packed, self._file = packed, gzip.GzipFile(fileobj=packed)

    def readinto(self, buffer: Any) -> int:
        chunk = self._file.read(min(len(buffer), limits.MEGABYTE))
        _weigh(self._file.tell(), self._packed.tell())
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
