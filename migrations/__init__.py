"""Alembic migrations of the session database."""
