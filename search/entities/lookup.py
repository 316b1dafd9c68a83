"""What a name means in some documents: an entity of the graph, or failing that, the sentences that define it."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from kg.codes import Nature
from kg.descriptions import description
from kg.graph import Entity, Graph
from kg.words import split_qualifier
from search.documents import Hit, Quote
from search.encoders.model import Encoder
from search.index.corpus import Corpus
from search.matching import pointed_at
from search.profiles import Profiles
from search.queries import Query
from search.summaries import Sentences
from search.text.words import terms, words

MOST_READ = 50  # documents
# An entity that no document is linked to still fits them if its description is this close to their passages.
FITS = 0.25
NAMESAKE_SHARE = 0.25  # a surname means a person if this share of the documents that hold it are linked to them
DEFINITIONS = 3

_AFTER = re.compile(
    r"[\"”']?(?:,? (?:is|was|are|were) (?:an?|the|our|one)\b|, (?:an?|the|our|which|who)\b| ?[(:–—]| - )"
)
_MEANS = re.compile(r"[\"”']? (?:means|stands for|refers to|is short for)\b")
_BEFORE = re.compile(r"(?:called|known as|named|dubbed|termed) [\"“']?$|\($")


def senses_of(name: str, graph: Graph) -> list[Entity]:
    """The entities that all of a text names. A qualifier picks one: Mercury (planet)."""
    for text in dict.fromkeys([name, split_qualifier(name)[0]]):
        for mention in graph.link_query(text):
            if terms(text[mention.start : mention.end]) == terms(text):
                found = list(filter(None, map(graph.entity, mention.senses)))
                return [each for each in found if each.qualifier and terms(each.label) == terms(name)] or found
    return []


def fitting(
    name: str, holders: Sequence[Hit], corpus: Corpus, graph: Graph, encoder: Callable[[], Encoder]
) -> Entity | None:
    """The sense that the documents which hold its name mean. With no such documents, the likeliest."""
    senses = senses_of(name, graph)
    if not holders or (senses and senses[0].nature == Nature.TERM):
        return next(iter(senses), None)
    within = corpus.mask(corpus.locate([hit.key for hit in holders]))
    entities, counts = corpus.mentions.within(within)
    for at in np.argsort(-counts, kind="stable").tolist():
        if entity := graph.entity(int(entities[at])):
            surname = entity.nature == Nature.PERSON and terms(entity.name)[-1:] == terms(name)
            if entity in senses or (surname and counts[at] >= NAMESAKE_SHARE * len(holders)):
                return entity
    if not senses:
        return None
    # A proper name is left out of its description, or any text that has it would seem close.
    texts = [f"{each.label}. {description(graph, each)}" for each in senses]
    texts = [text.replace(each.name, "It") if each.nature else text for text, each in zip(texts, senses, strict=True)]
    described = encoder().encode_documents(texts)
    passages = Profiles(corpus, [Hit(hit.key, hit.rank, hit.passages[:1]) for hit in holders[:MOST_READ]]).vectors
    closeness = np.quantile(encoder().model.closeness(passages @ described.T), 0.75, axis=0)
    return senses[int(closeness.argmax())] if closeness.max() >= FITS else None


def defining(corpus: Corpus, holders: Sequence[Hit], name: str) -> list[tuple[Hit, Quote]]:
    """Sentences that hold the name, first those worded like a definition of it."""
    hits = pointed_at(corpus, holders[:MOST_READ], name)
    own = Query(name).terms
    sentences = Sentences(Profiles(corpus, hits), np.arange(len(hits)), own)
    documents = corpus.documents([hit.key for hit in hits])
    scored: dict[tuple[int, ...], tuple[float, int]] = {}
    for at in np.flatnonzero(sentences.relevance > 0.999).tolist():
        quote = sentences.quote(at)
        text = documents[quote.key].content[quote.start : quote.end]
        scored.setdefault(terms(text), (-sentences.quality[at] * (1 + 2 * _defines(text, own)), at))
    return [(hits[sentences.rows[at]], sentences.quote(at)) for _, at in sorted(scored.values())[:DEFINITIONS]]


def _defines(sentence: str, name: tuple[int, ...]) -> bool:
    found = words(sentence)
    ends, starts = (word.end for word in found if word.term == name[-1]), (w.start for w in found if w.term == name[0])
    follows = any(_AFTER.match(sentence, end) or _MEANS.match(sentence, end) for end in ends)
    return follows or any(_BEFORE.search(sentence, 0, start) for start in starts)
