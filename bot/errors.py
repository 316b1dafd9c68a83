"""Errors that a user can put right. Each is one line that says what to do."""

from kg.errors import GraphError
from search.errors import SearchError


class BotError(Exception):
    pass


USER_ERRORS = (BotError, SearchError, GraphError)
