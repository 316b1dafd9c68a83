"""Measurements of speed and quality. Run each alone: `python -m benchmarks.NAME --help`."""
