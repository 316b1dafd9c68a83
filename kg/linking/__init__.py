"""Finding entities in text: tokens, then candidates for each spot, then one sense for each."""
