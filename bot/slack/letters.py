"""A message, click or command from Slack, reduced to what answering it needs."""

from dataclasses import dataclass
from typing import Literal

from bot.moves import Move


@dataclass(frozen=True)
class Letter:
    user: str
    text: str = ""
    # In a thread of a channel; in the bot's DM; from a command or its ephemeral reply; or an opened App Home.
    place: Literal["channel", "direct", "command", "home"] = "direct"
    channel: str = ""
    thread: str = ""  # the ts of its root
    rooted: bool = False  # the thread exists already. Slack shows an ephemeral message in no other
    overheard: bool = False  # said in a thread without a mention
    clicked: str | None = None  # a turn's token
    move: Move | None = None
    response_url: str = ""
    direct_channel: str = ""  # the id of the sender's DM, once a reply has revealed it
    notice: str = ""  # set when all that is left to do is to say this

    @property
    def conversation(self) -> str:
        """Names the thread among all of the workspace's. Everything outside a thread is one conversation."""
        return f"{self.channel}:{self.thread}" if self.thread else ""
