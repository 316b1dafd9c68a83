"""The knowledge graph: dumps, the Oxigraph store, entity linking and neighbours."""
