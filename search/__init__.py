"""Documents in, groups out."""

import os

os.environ.setdefault("LANCEDB_LOG", "off")  # read when lancedb is imported; failures arrive as exceptions anyway
