"""Copy a step into another user's session, so that neither can change or erase what the other has."""

import re
from dataclasses import replace
from hashlib import blake2b

from sqlalchemy import Connection, Table, insert, select

from bot.sessions.records import STEP
from bot.sessions.tables import results, steps
from bot.steps import ID_BYTES

_ID = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}")


def copy_steps(connection: Connection, step: str, session: int) -> str:
    """With it come its ancestors as far as its search, and no earlier ones. Copying it again changes nothing."""
    rows = {}
    wanted: str | None = step
    while wanted and (found := connection.execute(select(steps).where(steps.c.id == wanted)).first()):
        rows[wanted] = found._asdict()
        wanted = found.parent_id if found.search_id != wanted else None
    names = {old: blake2b(f"{session} {old}".encode(), digest_size=ID_BYTES).hexdigest() for old in rows}
    for old, row in rows.items():
        data = STEP.validate_json(_ID.sub(lambda found: names.get(found[0], found[0]), row["data"]))
        links = {name: names.get(row[name]) for name in ("id", "parent_id", "result_id", "search_id")}
        stored = STEP.dump_json(replace(data, parent=links["parent_id"])).decode()
        _add(connection, steps, row | links | {"session_id": session, "data": stored})
        if row["result_id"] == old:
            result = connection.scalar(select(results.c.data).where(results.c.id == old))
            _add(connection, results, {"id": names[old], "session_id": session, "data": result})
    return names.get(step, "")


def _add(connection: Connection, table: Table, row: dict[str, object]) -> None:
    if not connection.scalar(select(table.c.id).where(table.c.id == row["id"])):
        connection.execute(insert(table), row)
