"""The stages that make a version's tables."""

from collections.abc import Sequence
from pathlib import Path

from kg.index.edges import write_edges
from kg.index.entities import find_entities
from kg.index.names import write_names
from kg.index.nodes import Nodes
from kg.index.usage import write_usage
from kg.layout import Source
from kg.progress import Progress

STAGE, STEPS = "Indexing entities", 5


def write_tables(folder: Path, sources: Sequence[Source], target: Path, progress: Progress) -> tuple[int, int]:
    """Write the tables into `target`. Returns the numbers of entities and of names."""
    target.mkdir(parents=True)
    progress(STAGE, 0, STEPS)
    nodes = Nodes(folder, sources)
    progress(STAGE, 1, STEPS)
    entities = find_entities(nodes)
    entities.write(nodes, target)
    progress(STAGE, 2, STEPS)
    write_edges(nodes, entities, target)
    progress(STAGE, 3, STEPS)
    write_usage(nodes, entities, target)
    progress(STAGE, 4, STEPS)
    names = write_names(nodes, entities, target)
    progress(STAGE, STEPS, STEPS)
    return len(entities), names
