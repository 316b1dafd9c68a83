"""The IRIs that have a meaning here, and what can be read from an IRI alone."""

import re
from hashlib import blake2b
from urllib.parse import unquote

DBPEDIA = "http://dbpedia.org/"
DBR = DBPEDIA + "resource/"
DBO = DBPEDIA + "ontology/"
DBP = DBPEDIA + "property/"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DCT = "http://purl.org/dc/terms/"

TYPE = RDF + "type"
SUBCLASS = RDFS + "subClassOf"
IMPORTS = OWL + "imports"
REDIRECTS = DBO + "wikiPageRedirects"
DISAMBIGUATES = DBO + "wikiPageDisambiguates"
PAGE_LINK = DBO + "wikiPageWikiLink"
BROADER = (SKOS + "broader", SKOS + "broaderTransitive", SKOS + "broadMatch", SUBCLASS)
NARROWER = (SKOS + "narrower", SKOS + "narrowerTransitive", SKOS + "narrowMatch")
LABELS = (SKOS + "prefLabel", RDFS + "label")
TITLES = (DCT + "title", "http://purl.org/dc/elements/1.1/title", *LABELS)
# Best first: a card wants the short abstract rather than the long one.
ABSTRACTS = (
    SKOS + "definition",
    RDFS + "comment",
    DBO + "abstract",
    DBP + "abstract",
    DCT + "description",
    SKOS + "scopeNote",
)
SCHEMES = (SKOS + "ConceptScheme", OWL + "Ontology")
CONCEPTS = (SKOS + "Concept", OWL + "Class", RDFS + "Class", OWL + "NamedIndividual")
PROPERTIES = (RDF + "Property", OWL + "ObjectProperty", OWL + "DatatypeProperty", OWL + "AnnotationProperty")

_HOUSEKEEPING = re.compile(r"(?:Category|File|Image|Template|Wikipedia|Portal|Help):\w|.*__")
_ANY_DBPEDIA = re.compile(r"https?://(?:[\w-]+\.)?dbpedia\.org/")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")


def entity_id(iri: str) -> int:
    """A 63-bit hash of the IRI. Other stores keep these, so the function must never change."""
    return int.from_bytes(blake2b(iri.encode("utf-8", "replace"), digest_size=8).digest(), "big") >> 1


def in_dbpedia(iri: str) -> bool:
    return _ANY_DBPEDIA.match(iri) is not None


def is_article(iri: str) -> bool:
    """Whether this is an English DBpedia resource other than a category, file or intermediate node."""
    return iri.startswith(DBR) and len(iri) > len(DBR) and not _HOUSEKEEPING.match(iri, len(DBR))


def local_name(iri: str) -> str:
    """The IRI's last part as words: the label of anything that has none."""
    if iri.startswith(DBR):
        return unquote(iri[len(DBR) :]).replace("_", " ")
    tail = unquote(re.split(r"[/#:]", iri.rstrip("/#"))[-1])
    return " ".join(_CAMEL.sub(" ", tail).replace("_", " ").split())
