"""The conversation and its surfaces."""
