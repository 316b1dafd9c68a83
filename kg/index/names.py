"""Every name of every entity, and the tries that find them."""

import re
from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import marisa_trie
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kg import iris
from kg.codes import Naming, Nature
from kg.index.entities import Entities
from kg.index.nodes import SLICE, Nodes, each
from kg.index.output import run_starts, write_numbers, write_runs, write_strings
from kg.sources import Role
from kg.words import MAX_WORDS, informal, initials, key, plural, singulars, split_qualifier, word_list

# Only entities this prominent are known by their surname alone.
WELL_KNOWN = 40
# A lower-case phrase is a topic, rather than two words that happen to meet, if its entity is this prominent.
TOPIC = 10

# An acronym is introduced in the first words of an abstract, if at all.
OPENING = 160

_BRACKETED = re.compile(r"(?<![^()])([^()]+) \(([^()]*)\)")
_CAPITALS = re.compile(r"(?<![\w.])(?:[A-Z]{2,6}|(?:[A-Z]\.){2,6})(?![\w-])")

Name = tuple[int, Naming, str, bool]  # the entity's row, how it got the name, the name, and if it links in lower case


def write_names(nodes: Nodes, entities: Entities, folder: Path) -> int:
    """Write the names in order of entity, and for each key its names. Returns how many there are."""
    rows, namings, texts, keys = array("i"), array("B"), [], []
    phrases: set[str] = set()
    names = _names(nodes, entities)
    while part := list(islice(names, SLICE)):
        keyed = [(name, found) for name in part if (found := key(name[2]))]
        rows.extend(name[0] for name, _ in keyed)
        namings.extend(name[1] for name, _ in keyed)
        texts.append(pa.array([name[2] for name, _ in keyed], pa.large_string()))
        keys.append(pa.array([found for _, found in keyed], pa.large_string()))
        phrases.update(found for name, found in keyed if name[3] and found.count(" ") <= MAX_WORDS)
    all_keys = pa.chunked_array(keys, pa.large_string())
    trie = marisa_trie.Trie(each(all_keys))
    trie.save(str(folder / "names.trie"))
    marisa_trie.Trie(phrases).save(str(folder / "phrases.trie"))
    key_ids = np.fromiter(map(trie.__getitem__, each(all_keys)), np.int32, len(rows))
    owners, kinds = np.asarray(rows), np.asarray(namings)

    order = np.lexsort((kinds, key_ids, owners))
    order = order[run_starts(owners[order], key_ids[order])]  # an entity keeps the best of its names with one key
    all_texts = pa.chunked_array(texts, pa.large_string()).combine_chunks()
    lengths = np.where(kinds == Naming.REDIRECT, pc.utf8_length(all_texts).to_numpy(), 0)
    order = order[np.lexsort((order, lengths[order], kinds[order], owners[order]))]
    owners, kinds, key_ids = owners[order], kinds[order], key_ids[order]
    write_runs(folder, "entity.names", owners, len(entities))
    write_numbers(folder, "name.row", owners, "int32")
    write_numbers(folder, "name.naming", kinds, "uint8")
    write_strings(folder, "name.text", all_texts.take(order))
    tier = np.where(np.isin(kinds, (Naming.VOCABULARY, Naming.INFLECTED)), 0, np.where(kinds <= Naming.REDIRECT, 1, 2))
    write_runs(folder, "key.names", key_ids, len(trie))
    write_numbers(folder, "key.name", np.lexsort((-entities.prominence[owners], tier, key_ids)), "int32")
    return int(np.count_nonzero(kinds <= Naming.REDIRECT))


def _names(nodes: Nodes, entities: Entities) -> Iterator[Name]:
    yield from _vocabulary_names(nodes, entities)
    yield from _acronyms(nodes, entities)
    columns = zip(each(entities.labels), entities.natures.tolist(), entities.prominence.tolist(), strict=True)
    for row, (label, nature, prominence) in enumerate(columns):
        if nature == Nature.TERM:
            yield from _term_names(row, label)
        else:
            topic = prominence >= TOPIC and nature == Nature.UNKNOWN and _is_phrase(label)
            yield row, Naming.TITLE, label, topic
            for naming, name in _short_names(label, nature, prominence):
                yield row, naming, name, False
            if topic and not label.endswith("s"):
                yield row, Naming.INFLECTED, plural(label), True
    for row, iri in zip(
        entities.row_of[entities.redirects].tolist(), each(nodes.iris, entities.redirects), strict=True
    ):
        yield row, Naming.REDIRECT, iris.local_name(iri), False
    pages, senses = nodes.edges(iris.DISAMBIGUATES)
    for row, iri in zip(entities.row_of[senses].tolist(), each(nodes.iris, pages), strict=True):
        if row >= 0:
            yield row, Naming.SHORTENED, split_qualifier(iris.local_name(iri))[0], False


def _vocabulary_names(nodes: Nodes, entities: Entities) -> Iterator[Name]:
    rows = entities.row_of[nodes.text_owners]
    stated = (nodes.text_is_teams | (nodes.text_roles >= Role.ALTERNATIVE)) & (nodes.text_roles < Role.ABSTRACT)
    chosen = np.flatnonzero(stated & (rows >= 0))
    chosen = chosen[np.argsort(nodes.text_roles[chosen], kind="stable")]
    for row, name in zip(rows[chosen].tolist(), each(nodes.texts, chosen), strict=True):
        yield from _term_names(row, name)


def _term_names(row: int, label: str) -> Iterator[Name]:
    name = split_qualifier(label)[0]
    yield row, Naming.VOCABULARY, name, True
    if name[-1].islower():
        # Thesauri name countable things in the plural, ontologies in the singular.
        for form in singulars(name) or [plural(name)]:
            yield row, Naming.INFLECTED, form, True


def _is_phrase(label: str) -> bool:
    """Titles of common nouns are in sentence case: `Mobile phone`."""
    words = label.lower().split()
    function = word_list("function")
    return len(words) > 1 and label[1:].islower() and label[-1] != ")" and not {words[0], words[-1]} & function


def _short_names(label: str, nature: int, prominence: int) -> Iterator[tuple[Naming, str]]:
    name = split_qualifier(label)[0]
    if ", " in name and nature in (Nature.PLACE, Nature.UNKNOWN):
        name = name.partition(", ")[0]
    if name != label:
        yield Naming.SHORTENED, name
    if nature != Nature.WORK and (bare := informal(name)) != name:
        yield Naming.SHORTENED, bare
    if nature == Nature.PERSON and prominence >= WELL_KNOWN:
        words = name.split()
        if len(words) > 1 and words[-1].isalpha() and words[-1].istitle() and "of" not in words and "the" not in words:
            yield Naming.SURNAME, words[-1]


def _acronyms(nodes: Nodes, entities: Entities) -> Iterator[Name]:
    """Those that an entity's abstract introduces: `The European Union (EU) is`."""
    rows = entities.row_of[nodes.text_owners]
    abstracts = np.flatnonzero((nodes.text_roles == Role.ABSTRACT) & (rows >= 0))
    texts = zip(
        rows[abstracts].tolist(), each(entities.labels, rows[abstracts]), each(nodes.texts, abstracts), strict=True
    )
    for row, label, abstract in texts:
        for before, inside in _BRACKETED.findall(abstract, 0, abstract.rfind(")", 0, OPENING) + 1):
            _, title, rest = before.lower().rpartition(split_qualifier(label)[0].lower())
            spelt = {initials(title.title()), initials((title + rest).title())} if title else set()
            for acronym in _CAPITALS.findall(inside):
                if (letters := acronym.replace(".", "")) in spelt:
                    yield row, Naming.ACRONYM, letters, False
                    yield row, Naming.ACRONYM, ".".join(letters) + ".", False
