"""The error that a user can put right."""


class SearchError(Exception):
    """One line that says what is wrong and what to do about it."""
