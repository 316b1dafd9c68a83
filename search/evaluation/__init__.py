"""Measures of groups, rankings and summaries, and the experiments that use them."""
