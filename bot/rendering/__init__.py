"""Replies as lines of text, as JSON and as files."""
