"""Documents in, groups out."""
