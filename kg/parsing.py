"""Reading one RDF file in batches, without the network and past the dumps' bad lines."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import islice
from typing import IO, cast
from xml.parsers import expat

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from kg.errors import GraphError
from kg.files import DECOMPRESSORS, RdfFile

# About 100,000 triples: large enough for Oxigraph's bulk loader to pay off, and about 100 MB once parsed.
BATCH_BYTES = 16 << 20
BATCH_TRIPLES = 100_000
# Enough of a file's start to tell its syntax.
HEAD_BYTES = 1 << 16

_BOM = b"\xef\xbb\xbf"
_STARTED = re.compile(rb"^# started (\d{4}-\d\d-\d\d)", re.MULTILINE)
_NO_STATEMENT = re.compile(rb"\n(?=[ \t\r]*[#\n])")
_TURTLE_ONLY = re.compile(rb'^\s*(?:@?prefix|@?base)\s|^[^#\n].*[;,\[]\s*$|\s"""', re.IGNORECASE | re.MULTILINE)
_WHOLE_TRIPLE = re.compile(rb"^[ \t]*(?:<|_:)\S+[ \t]+<\S+[ \t]+\S.*\.\s*$", re.MULTILINE)
_XML = re.compile(rb"\s*<(?:\?xml|!DOCTYPE|!--|[\w:]+\s+[\w:]+\s*=)")


@dataclass(frozen=True)
class Batch:
    triples: list[Quad]
    bad_lines: int
    position: int  # bytes of the file read so far, before decompression
    date: str | None


def batches(file: RdfFile) -> Iterator[Batch]:
    """The file's triples, all in the default graph. Raises GraphError if it cannot be read to its end."""
    name = file.path.name
    try:
        with file.path.open("rb") as raw:
            decompress = DECOMPRESSORS.get(file.path.suffix.lower())
            stream = decompress(raw) if decompress else raw
            head = stream.read(HEAD_BYTES)
            stream.seek(len(_BOM) if head.startswith(_BOM) else 0)
            started = _STARTED.search(head)
            for triples, bad_lines in _read(file, stream, head.removeprefix(_BOM)):
                yield Batch(triples, bad_lines, raw.tell(), started[1].decode() if started else None)
    except (SyntaxError, ValueError, expat.ExpatError) as error:
        if "remote context" in str(error) or "LoadDocumentCallback" in str(error):
            advice = "names a remote JSON-LD context, and loading never uses the network; put the context in the file"
            raise GraphError(f"{name} {advice}.") from error
        raise GraphError(f"{name} is not valid RDF ({str(error)[:200]}); correct it and load it again.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise GraphError(f"{name} cannot be read to its end ({error}); get a fresh copy and load it again.") from error


def _read(file: RdfFile, stream: BufferedIOBase, head: bytes) -> Iterator[tuple[list[Quad], int]]:
    syntax, base = file.format, file.path.as_uri()
    if syntax == RdfFormat.RDF_XML and not _XML.match(head):
        syntax = RdfFormat.TURTLE  # ontology editors save Turtle as .owl too
    if syntax == RdfFormat.RDF_XML:
        _check_xml(file, stream)
    if syntax in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS) or (syntax == RdfFormat.TURTLE and _one_a_line(head)):
        while block := stream.read(BATCH_BYTES) + stream.readline(BATCH_BYTES):
            triples, bad_lines = parse_lines(block, syntax, base)
            yield _without_graphs(triples, syntax), bad_lines
    else:
        parser = parse(cast(IO[bytes], stream), syntax, base_iri=base)
        while triples := list(islice(parser, BATCH_TRIPLES)):
            yield _without_graphs(triples, syntax), 0


def _check_xml(file: RdfFile, stream: BufferedIOBase) -> None:
    """Oxigraph takes XML that was cut between two elements for whole, and an external entity for a syntax error."""

    def declared(name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None:
            advice = "loading reads nothing outside the file, so put its text in"
            raise GraphError(f"{file.path.name} declares an external XML entity, {name}; {advice}.")

    start = stream.tell()
    checker = expat.ParserCreate()
    checker.EntityDeclHandler = declared
    checker.ParseFile(stream)
    stream.seek(start)


def _one_a_line(head: bytes) -> bool:
    """DBpedia's .ttl files are really N-Triples, so one bad line need not cost the rest."""
    whole_lines = head.rpartition(b"\n")[0] if len(head) > HEAD_BYTES - len(_BOM) - 1 else head
    return not _TURTLE_ONLY.search(whole_lines) and 2 * len(_WHOLE_TRIPLE.findall(whole_lines)) >= _statements(head)


def _statements(block: bytes) -> int:
    return block.count(b"\n") + 1 - len(_NO_STATEMENT.findall(b"\n" + block + b"\n"))


def parse_lines(block: bytes, syntax: RdfFormat, base: str | None = None) -> tuple[list[Quad], int]:
    """The triples of a block with one statement a line, and the number of lines skipped."""
    with suppress(SyntaxError):
        return list(parse(block, RdfFormat.N_TRIPLES if syntax == RdfFormat.TURTLE else syntax)), 0
    # Reading on after an error can lose the next good line, so each line is parsed alone.
    triples: list[Quad] = []
    bad_lines = 0
    for line in block.split(b"\n"):
        try:
            triples += list(parse(line, syntax, base_iri=base))
        except SyntaxError:
            repaired = _repair(line, syntax)
            triples += repaired
            bad_lines += not repaired
    return triples, bad_lines


def _repair(line: bytes, syntax: RdfFormat) -> list[Quad]:
    """Keep a line whose only fault is a language-tagged string with no tag, as a plain string."""
    with suppress(SyntaxError, ValueError):
        (quad,) = parse(line.decode(), syntax, lenient=True)
        if isinstance(quad.object, Literal) and isinstance(quad.subject, NamedNode) and not quad.object.language:
            return [Quad(NamedNode(quad.subject.value), NamedNode(quad.predicate.value), Literal(quad.object.value))]
    return []


def _without_graphs(quads: list[Quad], syntax: RdfFormat) -> list[Quad]:
    return [Quad(q.subject, q.predicate, q.object) for q in quads] if syntax.supports_datasets else quads
