"""Commands that let other people in: share, unshare and login."""

import re
import sys
from typing import Annotated

import typer

from bot.cli.console import installation, printable
from bot.cli.documents import existing
from bot.errors import BotError

Name = Annotated[str, typer.Argument(metavar="COLLECTION")]
_NAME = re.compile(r"\w[\w.@+-]{0,99}")
_WHO = "everyone, or Slack member IDs (U012AB3CD) and web logins."


def share(collection: Name, users: Annotated[list[str], typer.Argument(help=_WHO)]) -> None:
    """Let more people search a collection. Until then only the local owner can."""
    home = installation()
    if odd := [user for user in users if not _NAME.fullmatch(user)]:
        raise BotError(f"{odd[0]} is not a user. Name {_WHO}")
    name = existing(collection, list(home.catalog().state().collections))
    home.audiences().share(name, users)
    print(printable(home.audiences().describe([name])[0]))


def unshare(collection: Name, users: Annotated[list[str] | None, typer.Argument(help=_WHO)] = None) -> None:
    """Take a collection away from some of its audience or, with none named, from all of it."""
    home = installation()
    name = existing(collection, list(home.catalog().state().collections))
    members = home.audiences().members().get(name, [])
    if strangers := [user for user in users or () if user.lower() not in members]:
        raise BotError(f"It is not shared with {strangers[0]} by name. {home.audiences().describe([name])[0]}.")
    home.audiences().unshare(name, users or ())
    print(printable(home.audiences().describe([name])[0]))


def login(
    name: Annotated[str | None, typer.Argument(help="Without one, the logins are listed.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Delete the login.")] = False,
) -> None:
    """Give someone a login to the chat page, or a new password. It is asked for, or read from piped input."""
    from bot.access import EVERYONE
    from bot.web.logins import Logins

    logins = Logins(installation().database)
    if name and remove:
        logins.remove(name)
    elif name:
        if not _NAME.fullmatch(name) or name.lower() == EVERYONE:
            raise BotError("Name a login with letters, digits, dots and dashes, and not everyone.")
        typed = sys.stdin.isatty() and typer.prompt("Password", hide_input=True, confirmation_prompt=True)
        logins.set(name, typed or sys.stdin.readline().rstrip("\r\n"))
    print(f"Logins: {', '.join(logins.names()) or 'none'}")
