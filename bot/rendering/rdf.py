"""An export as Turtle, in which documents are linked to the entities that they mention."""

from pathlib import PurePath
from urllib.parse import quote

from rdflib import DCTERMS, RDF, SDO, Graph, Literal, URIRef

from bot.rendering.sources import Sources
from bot.replies import Sheet

_RESERVED = "!#$%&'()*+,/:;=?@[]"


def turtle(sheet: Sheet, sources: Sources) -> str:
    graph = Graph()
    for key, _ in sheet.documents:
        if heading := sources.headings.get(key):
            document = URIRef(f"urn:rescatter:document:{key:016x}")
            path = PurePath(heading.source)
            graph.add((document, RDF.type, SDO.CreativeWork))
            graph.add((document, DCTERMS.title, Literal(sources.title(key))))
            graph.add((document, DCTERMS.identifier, Literal(heading.id)))
            graph.add((document, DCTERMS.source, URIRef(path.as_uri() if path.is_absolute() else _iri(heading.source))))
            if heading.date:
                graph.add((document, DCTERMS.date, Literal(heading.date)))
            for iri in sheet.mentions.get(key, ()):
                graph.add((document, SDO.mentions, URIRef(iri)))
    return graph.serialize(format="turtle")


def _iri(address: str) -> str:
    return quote(address, _RESERVED)
