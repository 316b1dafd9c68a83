"""What the graph's own text says about words: which are common, and which are people's names."""

import re
from collections import Counter
from pathlib import Path

import marisa_trie
import numpy as np

from kg.codes import Nature, Usage
from kg.index.entities import Entities
from kg.index.nodes import Nodes, each
from kg.sources import Role
from kg.words import fold, split_qualifier

# A word is common if at least this share of its uses inside sentences is in lower case.
LOWER_CASE_SHARE = 0.1
# Fewer sightings than this may be slips.
SIGHTINGS = 2

_INNER_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b")
_LOWER_WORD = re.compile(r"(?<=[ (])[a-z]{3,}\b")


def write_usage(nodes: Nodes, entities: Entities, folder: Path) -> None:
    """Write, for each word, whether it is common and how many people have it as a given name and as a surname."""
    written: Counter[str] = Counter()
    for abstract in each(nodes.texts, np.flatnonzero((nodes.text_roles == Role.ABSTRACT) & ~nodes.text_is_teams)):
        written.update(_INNER_WORD.findall(abstract))
    given: Counter[str] = Counter()
    surnames: Counter[str] = Counter()
    for label, nature in zip(each(entities.labels), entities.natures.tolist(), strict=True):
        if nature == Nature.PERSON:
            words = split_qualifier(label)[0].partition(",")[0].split()
            if len(words) > 1 and "of" not in words:
                given[fold(words[0])] += 1
                surnames[fold(words[-1])] += 1
        elif nature != Nature.TERM:
            written.update(_LOWER_WORD.findall(label))
    common = {
        word: count
        for word, count in written.items()
        if word.islower() and count >= LOWER_CASE_SHARE * (count + written[word.title()])
    }
    tables = {Usage.COMMON: common, Usage.GIVEN_NAME: given, Usage.SURNAME: surnames}
    records = (
        (word, tuple(tables[usage].get(word, 0) for usage in Usage))
        for word in {word for table in tables.values() for word, count in table.items() if count >= SIGHTINGS}
    )
    marisa_trie.RecordTrie("<III", records).save(str(folder / "usage.trie"))
