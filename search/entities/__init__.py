"""Where the graph meets the documents: senses, topics and cards."""

GRAPH_COLLECTION = "dbpedia"  # what `kg index` fills
