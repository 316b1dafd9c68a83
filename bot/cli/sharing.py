"""Commands that give a collection an audience: share and unshare."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, printable
from bot.cli.documents import as_stored
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.installation import Installation

Name = Annotated[str, typer.Argument(metavar="COLLECTION")]
_WHO = "everyone, or Slack member IDs (U012AB3CD) and web logins."


def share(collection: Name, users: Annotated[list[str], typer.Argument(help=_WHO)]) -> None:
    """Let more people search a collection. Until then only the local owner can."""
    home = installation()
    if odd := [user for user in users if not re.fullmatch(r"\w[\w.@+-]*", user)]:
        raise BotError(f"{odd[0]} is not a user. Name {_WHO}")
    name = _known(home, collection)
    home.audiences().share(name, users)
    print(printable(home.audiences().describe([name])[0]))


def unshare(collection: Name, users: Annotated[list[str] | None, typer.Argument(help=_WHO)] = None) -> None:
    """Take a collection away from some of its audience or, with none named, from all of it."""
    home = installation()
    name = _known(home, collection)
    members = home.audiences().members().get(name, [])
    if strangers := [user for user in users or () if user.lower() not in members]:
        raise BotError(f"It is not shared with {strangers[0]} by name. {home.audiences().describe([name])[0]}.")
    home.audiences().unshare(name, users or ())
    print(printable(home.audiences().describe([name])[0]))


def _known(home: "Installation", collection: str) -> str:
    known = home.catalog().state().collections
    if (name := as_stored(collection, known)) not in known:
        raise BotError(f"There is no collection {collection}. See those there are with: rescatter status")
    return name
