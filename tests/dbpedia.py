"""A small DBpedia of our own making, and a team's vocabulary."""

from urllib.parse import quote

import pytest

from kg import iris

# Title: class, and the number of articles that link to it.
ARTICLES = {
    "Tony Blair": ("Politician", 60),
    "Blair, Nebraska": ("Place", 5),
    "Michael Howard": ("Politician", 45),
    "Iraq": ("Country", 120),
    "Paris": ("Place", 120),
    "Bristol": ("Place", 60),
    "New York": ("Place", 60),
    "New York Times": ("Newspaper", 30),
    "United States": ("Country", 400),
    "International Monetary Fund": ("Organisation", 10),
    "Manchester United F.C.": ("Organisation", 50),
    "Apple": (None, 30),
    "Apple Inc.": ("Company", 60),
    "IPod": ("Device", 30),
    "Steve Jobs": ("Person", 20),
    "Java": ("Island", 30),
    "Java (programming language)": (None, 40),
    "Sun Microsystems": ("Company", 20),
    "James Gosling": ("Person", 10),
    "Mercury (planet)": (None, 30),
    "Mercury (element)": (None, 25),
    "Venus": (None, 30),
    "Freddie Mercury": ("Person", 25),
    "Police": ("Band", 50),
    "Reading": ("Place", 40),
    "The Game": ("Film", 40),
    "Mobile phone": (None, 30),
    "José Mourinho": ("Person", 20),
    "C++": (None, 30),
    "Jaguar": (None, 20),
    "Jaguar Cars": ("Company", 40),
    "WHO": ("Organisation", 30),
    "Royal Society for the Prevention of Cruelty Everywhere": ("Organisation", 10),
}
FACTS = [
    ("Apple Inc.", "product", "IPod"),
    ("Apple Inc.", "foundedBy", "Steve Jobs"),
    ("Apple Inc.", "location", "United States"),
    ("Apple Inc.", "tickerVenue", "New York"),
    ("Java (programming language)", "developer", "Sun Microsystems"),
    ("Java (programming language)", "designer", "James Gosling"),
    ("Mercury (planet)", "wikiPageWikiLink", "Venus"),
    ("Man utd", "wikiPageRedirects", "Manchester United F.C."),
    ("Man u", "wikiPageRedirects", "Man utd"),
    ("Loop one", "wikiPageRedirects", "Loop two"),
    ("Loop two", "wikiPageRedirects", "Loop one"),
    ("Quicksilver (disambiguation)", "wikiPageDisambiguates", "Mercury (element)"),
    ("IPod", "wikiPageWikiLink", "Category:Players"),
]
ABSTRACTS = {
    "IPod": "The iPod is a pocket music player.",
    "United States": "The United States of America (USA, or US) is a country.",
}
CLASSES = {"Politician": "Person", "Country": "Place", "Island": "Place", "Company": "Organisation"}
VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/ops#> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Operations glossary"@en .
:incident a skos:Concept ; skos:prefLabel "incident"@en, "Störfall"@de ; skos:narrower :breach ;
    skos:definition "Anything that interrupts a service."@en .
:outage a skos:Concept ; skos:prefLabel "service outage"@en ; skos:altLabel "downtime"@en ;
    skos:hiddenLabel "outtage"@en ; skos:broader :incident ; skos:related :rota .
:breach a skos:Concept ; skos:prefLabel "Data breaches"@en .
:rota a skos:Concept ; skos:prefLabel "on-call rota"@en ; skos:altLabel "CALL"@en .
"""


def resource(title):
    return iris.DBR + title.replace(" ", "_")


def dump_lines():
    yield "# started 2016-11-05T10:00:00Z"
    for title, (kind, links) in ARTICLES.items():
        yield f'<{resource(title)}> <{iris.RDFS}label> "{title}"@en .'
        if kind:
            yield f"<{resource(title)}> <{iris.TYPE}> <{iris.DBO}{kind}> ."
        for number in range(links):
            yield f"<{iris.DBR}Stub_{quote(title)}_{number}> <{iris.PAGE_LINK}> <{resource(title)}> ."
    for subject, predicate, target in FACTS:
        yield f"<{resource(subject)}> <{iris.DBO}{predicate}> <{resource(target)}> ."
    for title, text in ABSTRACTS.items():
        yield f'<{resource(title)}> <{iris.RDFS}comment> "{text}"@en .'
    for child, parent in CLASSES.items():
        yield f"<{iris.DBO}{child}> <{iris.SUBCLASS}> <{iris.DBO}{parent}> ."
    yield f"<{resource('Tony Blair')}> <{iris.TYPE}> <{iris.DBO}Person> ."
    yield f'<{resource("Paris")}> <{iris.RDFS}comment> "Paris ist eine Stadt."@de .'
    yield f'<{resource("Steve Jobs")}> <{iris.DBO}birthDate> "1955-02-24" .'


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "dbpedia.ttl").write_text("\n".join(dump_lines()) + "\n", encoding="utf-8")
    (folder / "ops.ttl").write_text(VOCABULARY, encoding="utf-8")
    return folder
