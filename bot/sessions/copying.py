"""Copy every row of one session database into another, empty one."""

from sqlalchemy import Connection, DateTime, Integer, Table, delete, func, insert, select

from bot.errors import BotError
from bot.sessions.database import Database, in_utc, shown
from bot.sessions.tables import credentials, metadata

BATCH = 500


def copy_sessions(source: Database, target: Database) -> dict[str, int]:
    """In one transaction on each side. Returns the number of rows of each table."""
    with source.writing() as reading, target.writing() as writing:
        writing.execute(delete(credentials).where(credentials.c.name == ""))  # merely serving a page makes this key
        if used := [table.name for table in metadata.sorted_tables if _count(writing, table)]:
            raise BotError(f"{shown(target.engine)} has data already ({', '.join(used)}). Name an empty database.")
        return {table.name: _copy(table, reading, writing) for table in metadata.sorted_tables}


def _copy(table: Table, reading: Connection, writing: Connection) -> int:
    times = [column.name for column in table.c if isinstance(column.type, DateTime)]
    for rows in reading.execute(select(table).execution_options(yield_per=BATCH)).mappings().partitions():
        writing.execute(insert(table), [{**row, **{name: in_utc(row[name]) for name in times}} for row in rows])
    if writing.dialect.name == "postgresql" and "id" in table.c and isinstance(table.c.id.type, Integer):
        writing.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))
    if (count := _count(writing, table)) != _count(reading, table):
        raise BotError(f"The copy of {table.name} came out incomplete, so nothing was moved. Run it again.")
    return count


def _count(connection: Connection, table: Table) -> int:
    return connection.scalar(select(func.count()).select_from(table)) or 0
