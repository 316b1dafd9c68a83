"""Know a store that is away from a fault in the program. Such an error passes by itself."""

from typing import Literal

from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from search.index.storage import is_store_failure

Store = Literal["database", "index"]

AWAY = "I cannot reach my storage just now. Your conversation is safe."
TRY_AGAIN = f"{AWAY} Try again in a moment."


def store_away(error: BaseException) -> Store | None:
    if isinstance(error, DBAPIError) and type(error.orig).__module__.startswith("psycopg"):
        return (
            "database" if error.connection_invalidated or isinstance(error, OperationalError | InterfaceError) else None
        )
    return "index" if is_store_failure(error) else None
