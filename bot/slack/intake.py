"""The Bolt app. It turns what is meant for the bot into letters, stores them, and only then acknowledges."""

import logging
import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from slack_bolt import Ack, App
from slack_bolt.authorization import AuthorizeResult

from bot.access import Audiences
from bot.dialog.manager import LONGEST_MESSAGE
from bot.moves.grammar import may_be_move
from bot.slack import buttons
from bot.slack.api import Slack
from bot.slack.directory import Directory
from bot.slack.inbox import Inbox
from bot.slack.letters import Letter
from bot.slack.lobby import Arrival, Lobby
from search.readers.slack_markup import unmarked

Body = dict[str, Any]

_SPOKEN = (None, "thread_broadcast", "file_share")  # every other subtype is an edit, a notice or a bot's
_EMPHASIS = re.compile(r"([*_`~])([^*_`~]+)\1")


class Intake:
    def __init__(
        self,
        slack: Slack,
        directory: Directory,
        inbox: Inbox,
        lobby: Lobby,
        audiences: Audiences,
        wake: Callable[[], None],
    ) -> None:
        self._slack, self._directory, self._inbox = slack, directory, inbox
        self._lobby, self._audiences, self._wake = lobby, audiences, wake
        self._mention = re.compile(rf"<@{slack.bot_user}(?:\|[^<>]*)?>[:,]?")

    def app(self, signing_secret: str | None) -> App:
        slack = self._slack
        known = AuthorizeResult(enterprise_id=None, team_id=slack.team, bot_user_id=slack.bot_user, bot_token="-")
        app = App(
            name="rescatter",
            logger=logging.getLogger("slack_bolt"),
            signing_secret=signing_secret,
            request_verification_enabled=signing_secret is not None,
            authorize=lambda: known,
            process_before_response=True,  # which also keeps listeners off Bolt's five threads
        )
        app.event(re.compile("^(?:app_mention|message)$"))(self._message)
        app.event("app_home_opened")(self._home)
        app.event(re.compile(".*"))(self._other)  # Socket Mode would redeliver an event that nothing handled
        app.action(re.compile(".*"))(self._click)
        app.command(re.compile(".*"))(self._command)
        return app

    def _message(self, event: Body) -> None:
        if event.get("subtype") not in _SPOKEN or event.get("bot_id") or "edited" in event or "user" not in event:
            return
        raw, channel = event.get("text") or "", event["channel"]
        letter = Letter(event["user"], _words(self._mention.sub(" ", raw)), channel=channel)
        letter = replace(letter, thread=event.get("thread_ts", ""), rooted="thread_ts" in event)
        if not _is_direct(channel, event.get("channel_type")):
            overheard = event["type"] == "message" and not self._mention.search(raw)
            letter = replace(letter, place="channel", thread=letter.thread or event["ts"], overheard=overheard)
            if overheard and not self._may_follow_up(letter):
                return
        self._accept(letter, f"{channel} {event['ts']}", float(event["ts"]))

    def _may_follow_up(self, letter: Letter) -> bool:
        return (
            letter.rooted
            and self._inbox.converses(self._slack.user_id(letter.user), letter.conversation)
            and may_be_move(letter.text, list(self._audiences.members()))
        )

    def _home(self, event: Body, body: Body) -> None:
        if event.get("tab", "home") == "home":
            stamp = float(event.get("event_ts") or time.time())
            self._accept(Letter(event["user"], place="home"), f"home {body.get('event_id')} {stamp}", stamp)

    def _other(self, event: Body) -> None:
        if event["type"] == "user_change":
            self._directory.forget(event["user"]["id"])
        elif event["type"] == "member_joined_channel":
            self._directory.forget(event["channel"])

    def _click(self, ack: Ack, body: Body, action: Body) -> None:
        if pressed := buttons.pressed(action, body.get("state") or {}):
            container, message = body.get("container") or {}, body.get("message") or {}
            channel = (body.get("channel") or {}).get("id") or container.get("channel_id", "")
            thread = container.get("thread_ts") or message.get("thread_ts", "")
            letter = Letter(body["user"]["id"], pressed.text, clicked=pressed.turn, move=pressed.move, channel=channel)
            if container.get("is_ephemeral") and not thread:
                letter = replace(letter, place="command", response_url=body.get("response_url", ""))
            elif channel and not _is_direct(channel):
                letter = replace(letter, place="channel", thread=thread or message.get("ts", ""), rooted=True)
            else:
                letter = replace(letter, thread=thread)
            self._accept(
                letter, f"{channel} {thread} {pressed}", float(action.get("action_ts") or time.time()), click=True
            )
        ack()

    def _command(self, ack: Ack, command: Body) -> None:
        text = _words(command.get("text") or "") or "help"
        letter = Letter(
            command["user_id"], text, "command", command["channel_id"], response_url=command["response_url"]
        )
        self._accept(letter, f"command {command.get('trigger_id')} {command['response_url']} {text}", time.time())
        ack()

    def _accept(self, letter: Letter, identity: str, stamp: float, click: bool = False) -> None:
        self._lobby.admit(Arrival(self._slack.user_id(letter.user), letter, identity, stamp, click))
        self._wake()


def _is_direct(channel: str, kind: str | None = None) -> bool:
    return kind == "im" if kind else channel.startswith("D")


def _words(raw: str) -> str:
    """A move that is copied from the help may arrive in bold or as code."""
    text = unmarked(raw[: 4 * LONGEST_MESSAGE], {}).strip()[: LONGEST_MESSAGE + 1]
    return whole[2] if (whole := _EMPHASIS.fullmatch(text)) else text
