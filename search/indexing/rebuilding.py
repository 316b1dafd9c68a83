"""Encode every stored document with another model, in new tables, while the old ones serve."""

from dataclasses import replace
from functools import partial

from kg.graph import Graph
from search.encoders.model import Encoder, EncoderId
from search.index.catalog import Catalog, Rebuild
from search.index.rows import Filed, filed_of
from search.index.workshop import Workshop
from search.index.writer import BATCH_CHARACTERS, CollectionWriter, stored_batches, weight
from search.indexing.drafts import Checkpoints
from search.indexing.reports import Progress


def rebuild(
    catalog: Catalog, graph: Graph | None, encoder: Encoder, identity: EncoderId, workshop: Workshop, progress: Progress
) -> None:
    """Documents keep their keys, and their files are not needed. An interrupted rebuild resumes."""
    catalog.sweep()
    state, checkpoints = catalog.state(), Checkpoints()
    begun = state.rebuild.collections if state.rebuild and state.rebuild.encoder == identity else {}
    built = {name: each for name, each in begun.items() if name in state.collections}
    done, total = 0, sum(each.documents for each in state.collections.values())

    def keep(name: str, writer: CollectionWriter, final: bool) -> None:
        if finished := writer.finish(final):
            built[name] = finished
            catalog.publish(replace(state, rebuild=Rebuild(identity, dict(built))))

    for name, collection in state.collections.items():
        writer = CollectionWriter(catalog, built.get(name), graph, workshop)
        have = dict(zip(*writer.stored(("key", "revision")).to_pydict().values(), strict=True))
        batch, size = dict[int, Filed](), 0
        for rows in stored_batches(catalog.open(collection, "documents")):
            for key, filed in filed_of(rows).items():
                if have.get(key) == filed.document.revision:
                    del have[key]
                else:
                    batch[key], size = filed, size + weight(filed.document)
                progress("Changing the encoder", done := done + 1, total)
                if size >= BATCH_CHARACTERS:
                    writer.add(batch, encoder, [key for key in batch if have.pop(key, None)])
                    batch, size = {}, 0
                    checkpoints.reach(partial(keep, name, writer, final=False))
        if batch:
            writer.add(batch, encoder, [key for key in batch if have.pop(key, None)])
        writer.remove(list(have))
        keep(name, writer, final=True)
    catalog.publish(
        replace(state, publication=state.publication + 1, encoder=identity, collections=built, rebuild=None)
    )
