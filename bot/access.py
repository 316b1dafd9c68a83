"""Who may see which collection. Every surface asks here."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from bot.sessions.database import Database
from bot.sessions.tables import audiences

EVERYONE = "everyone"


@dataclass(frozen=True)
class Asker:
    name: str  # as `share` takes it: a Slack member ID or a login
    member: bool  # one of `everyone`: a full member of the workspace, or anyone with a login


class Audiences:
    """The local owner sees every collection and is never asked about. Names are the same in any letter case."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def allowed(self, asker: Asker, overheard: bool = False) -> frozenset[str]:
        """`overheard` says that other full members will read the answer."""
        names = [EVERYONE] if asker.member else []
        if not overheard and asker.name.lower() != EVERYONE:
            names.append(asker.name.lower())
        query = select(audiences.c.collection).where(audiences.c.member.in_(names))
        return frozenset(collection for (collection,) in self._database.rows(query))

    def members(self) -> dict[str, list[str]]:
        listing: dict[str, list[str]] = {}
        for collection, member in self._database.rows(select(audiences).order_by(*audiences.c)):
            listing.setdefault(collection, []).append(member)
        return listing

    def share(self, collection: str, names: Iterable[str]) -> None:
        wanted = {name.lower() for name in names}
        with self._database.writing() as connection:
            have = set(connection.scalars(select(audiences.c.member).where(audiences.c.collection == collection)))
            for name in wanted - have:
                connection.execute(insert(audiences).values(collection=collection, member=name))

    def unshare(self, collection: str, names: Iterable[str] = ()) -> None:
        """With no names, from all."""
        chosen = delete(audiences).where(audiences.c.collection == collection)
        lowered = [name.lower() for name in names]
        with self._database.writing() as connection:
            connection.execute(chosen.where(audiences.c.member.in_(lowered)) if lowered else chosen)

    def describe(self, collections: Iterable[str]) -> list[str]:
        members = self.members()
        return [f"{name}: {_audience(members.get(name, []))}" for name in sorted(collections)]


def _audience(members: list[str]) -> str:
    named = ", ".join(member for member in members if member != EVERYONE)
    parts = [EVERYONE if EVERYONE in members else "", named and f"privately {named}"]
    return "; ".join(filter(None, parts)) or "only the local owner"
