"""Moves that explain: why, about and related."""

from dataclasses import replace

import numpy as np

from bot.dialog.exploring import GRAPH_ADVICE, search
from bot.dialog.reading import beside, cite, go, under
from bot.dialog.scene import Mistake, Scene
from bot.moves import Move, Verb
from bot.replies import EntityCard, Item, Notice, Text, counted
from bot.sessions.records import Outcome
from kg.cards import card
from kg.graph import Entity, Graph
from search.entities import GRAPH_COLLECTION
from search.entities.lookup import defining, senses_of
from search.entities.senses import named_by
from search.index.collection import Mask
from search.matching import containing
from search.queries import Filter

OTHER_SENSES = 4


def why(scene: Scene, move: Move) -> Outcome:
    groups = scene.groups(move)
    if len(groups) > 1:
        raise Mistake(f"One group at a time: why {move.numbers[0]}.")
    explorer, group = scene.explorer, groups[0]
    hits = explorer.hits(scene.current(), groups)
    items = tuple(Item("·", (phrase, f" (in {count:,})")) for phrase, count in explorer.telling(scene.current(), group))
    reason = "What sets them apart:" if items else "They are close in meaning, but share no words that the others lack."
    lead: Text = (f"Group {group + 1}, ", scene.label(group), f", has {counted(len(hits), 'document')}. {reason}")
    topics = explorer.topics.telling(explorer.mask(hits), _current(scene)) if explorer.topics else ()
    hint = f"Type: gather {group + 1} · show {group + 1}"
    return Outcome(Notice(lead=lead, total=len(hits), items=items, topics=tuple(topics), hint=hint))


def about(scene: Scene, move: Move) -> Outcome:
    """The current documents decide which entity is meant; if none of them holds the name, all documents do."""
    explorer, graph, name = scene.explorer, scene.explorer.graph, move.text
    senses = senses_of(name, graph) if graph else []
    words = f'"{name}"' if senses and '"' not in name else name  # or "mercurial" would speak against Mercury
    holders = explorer.holding(words, scene.result) or explorer.holding(words, None)
    if graph and (entity := explorer.meant(name, holders)):
        return _card(scene, graph, entity, [each for each in senses if each != entity], words if holders else "")
    lead = f'No entity in the graph fits "{name}" here.' if graph else "No knowledge graph is loaded."
    offer, hint = Move(Verb.SEARCH, text=name), f'To search for "{name}", type yes.'
    notes = (f"The graph has only: {_listing(senses)}.",) if senses else () if graph else (GRAPH_ADVICE,)
    if holders and (answers := defining(explorer.corpus, holders, name)):
        outcome = cite(scene, move, answers, f"{lead} The documents say:", hint)
        return replace(outcome, reply=replace(outcome.reply, notes=notes), offer=offer)
    return Outcome(
        Notice(lead=(f"{lead} No sentence of the documents explains it.",), notes=notes, hint=hint), offer=offer
    )


def related(scene: Scene, move: Move) -> Outcome:
    explorer = scene.explorer
    if explorer.graph is None or explorer.topics is None:
        raise Mistake(GRAPH_ADVICE)
    if not move.text:
        topics = explorer.topics.related(scene.current().query.named, _current(scene))
    elif named := named_by(move.text, explorer.graph):
        topics = explorer.topics.related(named, explorer.mask(explorer.holding(move.text, None)))
    else:
        return search(scene, Move(Verb.SEARCH, text=move.text))
    if not topics:
        raise Mistake("The graph has no related topic that any document mentions. Type widen for similar documents.")
    view = replace(scene.view, page="topics", numbered="topics", topics=tuple(topics))
    return go(scene, move, view, beside(scene) if scene.view.page == "topics" else under(scene))


def follow(scene: Scene, move: Move) -> Outcome:
    """Search for one of the topics on offer: exactly the documents that mention it."""
    if len(move.numbers) != 1 or not 1 <= move.numbers[0] <= len(scene.view.topics):
        raise Mistake(f"Pick one topic, from 1 to {len(scene.view.topics)}.")
    topic = scene.view.topics[move.numbers[0] - 1]
    return search(scene, Move(Verb.SEARCH, text=topic.name, filter=Filter(entity=topic.entity)))


def _card(scene: Scene, graph: Graph, entity: Entity, others: list[Entity], words: str) -> Outcome:
    """`words` are what the documents were found to call the entity. They count for one that is never linked."""
    found, corpus = card(graph, entity.id), scene.explorer.corpus
    assert found
    own = ~corpus.of([GRAPH_COLLECTION])
    linked = int(corpus.mentions.counts(np.array([entity.id]), own)[0])
    total = linked or int((own & containing(corpus, words)).sum())
    notes = [f"Mentioned in {total:,} of your documents." if total else "None of your documents mentions it."]
    if others:
        notes.append(f"Other meanings: {_listing(others)}.")
    reply = EntityCard(
        lead=(entity.label + (f" · {found.kind}" if found.kind and found.kind != entity.qualifier else ""),),
        total=total,
        iri=entity.iri,
        name=entity.label,
        kind=found.kind,
        abstract=found.abstract,
        facts=tuple(found.facts),
        date=graph.date,
        credit=found.credit,
        notes=tuple(notes),
        hint=f"To see its documents, type yes. Or: related to {entity.name}",
    )
    only = Filter(entity=entity.id) if linked else None
    return Outcome(reply, offer=Move(Verb.SEARCH, text=entity.label if linked else entity.name, filter=only))


def _current(scene: Scene) -> Mask:
    return scene.explorer.mask(scene.explorer.hits(scene.current()))


def _listing(entities: list[Entity]) -> str:
    return ", ".join(each.label for each in entities[:OTHER_SENSES])
