"""Sessions, steps, turns and reading lists in SQL."""
