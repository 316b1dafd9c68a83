"""Words, sentences and phrases: what indexing learns from a text without the encoder."""
