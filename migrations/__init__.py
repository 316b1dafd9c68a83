"""Alembic migrations of the session database. Revisions are four-digit numbers, and are its format version."""

HEAD = "0001"  # stated here so that opening a current database need not import Alembic; a test keeps it true
