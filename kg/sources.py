"""Turning one RDF file into a source: an Oxigraph store, and the rows that the lookup tables are made from."""

from array import array
from collections.abc import Iterable
from contextlib import ExitStack
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyoxigraph import Literal, NamedNode, Quad, Store

from kg import iris
from kg.errors import GraphError
from kg.files import RdfFile, uncompressed
from kg.layout import Source, new_id, source_folder
from kg.parsing import Batch
from kg.words import is_english

# Abstracts are copied beside the store only to learn which words are common; this many a file are plenty.
SAMPLED_ABSTRACTS = 30_000
# A file is DBpedia's when this share of its subjects is; its ontology also describes a few outside classes.
DBPEDIA_SHARE = 0.9


class Role(IntEnum):
    """What a piece of text is to its subject. The lowest becomes the label."""

    PREFERRED = 0
    LABEL = 1
    FOREIGN = 2
    ALTERNATIVE = 3
    HIDDEN = 4
    ABSTRACT = 5


ROLES = {
    iris.SKOS + "prefLabel": Role.PREFERRED,
    iris.RDFS + "label": Role.LABEL,
    iris.SKOS + "altLabel": Role.ALTERNATIVE,
    iris.SKOS + "hiddenLabel": Role.HIDDEN,
    **dict.fromkeys(iris.ABSTRACTS, Role.ABSTRACT),
}
SCHEMAS = {
    "nodes": pa.schema([("id", pa.int64()), ("iri", pa.large_string())]),
    "edges": pa.schema([("subject", pa.int64()), ("predicate", pa.int64()), ("object", pa.int64())]),
    "texts": pa.schema([("id", pa.int64()), ("role", pa.int8()), ("text", pa.large_string())]),
}


class _Ids(dict[str, int]):
    def __missing__(self, iri: str) -> int:
        self[iri] = found = iris.entity_id(iri)
        return found


class _Extractor:
    """Splits triples into rows, and notes what the file says about itself."""

    def __init__(self) -> None:
        self.abstracts = self.dbpedia_subjects = 0
        self.schemes: list[str] = []
        self.imports: list[str] = []
        self.subject_ids = array("q")

    def rows(self, triples: list[Quad]) -> dict[str, list[Any]]:
        ids, subjects = _Ids(), set()
        edges: list[tuple[int, int, int]] = []
        texts: list[tuple[int, int, str]] = []
        for triple in triples:
            node, target = triple.subject, triple.object
            if not isinstance(node, NamedNode):
                continue
            subject, predicate = node.value, triple.predicate.value
            subjects.add(subject)
            if isinstance(target, NamedNode):
                edges.append((ids[subject], ids[predicate], ids[target.value]))
                if predicate == iris.TYPE and target.value in iris.SCHEMES:
                    self.schemes.append(subject)
                elif predicate == iris.IMPORTS:
                    self.imports.append(target.value)
            elif isinstance(target, Literal) and (text := self._text(subject, ROLES.get(predicate), target)):
                texts.append((ids[subject], *text))
        self.subject_ids.extend(ids.get(subject) or iris.entity_id(subject) for subject in subjects)
        self.dbpedia_subjects += sum(map(iris.in_dbpedia, subjects))
        return {"nodes": [(number, iri) for iri, number in ids.items()], "edges": edges, "texts": texts}

    def _text(self, subject: str, role: Role | None, literal: Literal) -> tuple[int, str] | None:
        english, text = is_english(literal.language), literal.value
        if role is None or not text.strip() or (not english and iris.in_dbpedia(subject)):
            return None
        if role == Role.ABSTRACT:
            self.abstracts += 1
            return role, text if english and self.abstracts <= SAMPLED_ABSTRACTS else ""
        return role if english else max(role, Role.FOREIGN), " ".join(text.split())

    def vocabulary(self, store: Store, file: RdfFile) -> str | None:
        if self.dbpedia_subjects >= DBPEDIA_SHARE * len(self.subject_ids) and (
            self.dbpedia_subjects or not self.schemes
        ):
            return None
        for scheme in self.schemes:
            for predicate in iris.TITLES:
                found = [q.object for q in store.quads_for_pattern(NamedNode(scheme), NamedNode(predicate), None)]
                if titles := sorted((not is_english(t.language), t.value) for t in found if isinstance(t, Literal)):
                    return " ".join(titles[0][1].split())
        return uncompressed(file.path).stem


def ingest(file: RdfFile, batches: Iterable[Batch], folder: Path, digest: str, core: str) -> Source:
    """Write a new source under the graph's folder. Nothing refers to it until a version is published."""
    name, extractor = new_id(), _Extractor()
    target = source_folder(folder, name)
    target.mkdir(parents=True)
    store = Store(target / "store")
    bad_lines, date = 0, None
    with ExitStack() as stack:
        writers = {
            table: stack.enter_context(pq.ParquetWriter(target / f"{table}.parquet", schema, compression="zstd"))
            for table, schema in SCHEMAS.items()
        }
        for batch in batches:
            store.bulk_extend(batch.triples)
            for table, rows in extractor.rows(batch.triples).items():
                if rows:
                    columns = [[row[column] for row in rows] for column in range(len(rows[0]))]
                    writers[table].write_table(pa.table(columns, schema=SCHEMAS[table]))
            bad_lines, date = bad_lines + batch.bad_lines, batch.date
    np.sort(np.asarray(extractor.subject_ids, np.int64)).tofile(target / "subjects.int64")
    store.optimize()
    store.flush()
    triples = len(store)
    if not triples and (bad_lines or not core):
        raise GraphError(f"{file.path.name} holds no RDF triples; check that it is the right file.")
    vocabulary = extractor.vocabulary(store, file)
    return Source(name, str(file.path), digest, core, triples, bad_lines, date, vocabulary, extractor.imports)


def table_path(folder: Path, source: Source, table: str) -> Path:
    return source_folder(folder, source.id) / f"{table}.parquet"
