"""Get a reply to its reader: in the thread, beside it for the asker alone, under a command, or in their DM."""

import logging
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from bot.dialog.manager import Answer
from bot.rendering.sheets import file_name, sheet_bytes
from bot.replies import Sheet
from bot.slack.api import Refused, Slack, Unavailable
from bot.slack.blocks import escaped, fits, message_of
from bot.slack.inbox import Inbox, Taken

Target = Literal["thread", "aside", "command", "direct"]
Message = dict[str, Any]

POINTER = "I have answered you in a direct message, as the answer is not for everyone here."
_LITERAL = {"mrkdwn": False, "parse": "none", "link_names": False, "unfurl_links": False, "unfurl_media": False}
_BAD_BLOCKS = ("invalid_blocks", "msg_blocks_too_long", "msg_too_long")

_log = logging.getLogger(__name__)


class Poster:
    def __init__(self, slack: Slack, inbox: Inbox, taken: Taken) -> None:
        self._slack, self._inbox, self._key, self._letter = slack, inbox, taken.key, taken.letter

    def reply(self, answer: Answer, target: Target, heard: str) -> None:
        reply = answer.reply
        message = message_of(answer, heard, rated=target != "aside")
        if isinstance(reply, Sheet) and (reply.format or not fits(message)):
            self._upload(reply, sheet_bytes(reply, answer.sources), target)
        else:
            self._send(message, target)
        if target == "direct" and self._letter.place == "channel":
            with suppress(Refused, Unavailable):  # the reply is confirmed, and must not be sent again for this
                self._post({"text": POINTER}, "aside")

    def notice(self, text: str) -> None:
        targets: dict[str, Target] = {"channel": "aside", "command": "command"}
        self._send({"text": escaped(text)}, targets.get(self._letter.place, "direct"))

    def settle(self, text: str) -> None:
        """Say this now, or on any later attempt."""
        self._inbox.amend(self._key, replace(self._letter, text="", notice=text))
        self.notice(text)

    def _send(self, message: Message, target: Target) -> None:
        try:
            self._post(message, target)
        except Refused as error:
            _log.error("Slack refused a reply (%s): %s", target, error)
            if str(error).startswith(_BAD_BLOCKS) and "blocks" in message:
                self._send({"text": message["text"]}, target)
            elif target != "direct":  # the bot has left the channel, or the command's address has expired
                self._send(message, "direct")
            else:
                raise

    def _post(self, message: Message, target: Target) -> Any:
        letter, message = self._letter, message | _LITERAL
        if target == "command":
            return self._slack.respond(letter.response_url, message)
        if target == "aside":
            thread = letter.thread if letter.rooted else None
            return self._slack.call(
                "chat_postEphemeral", channel=letter.channel, user=letter.user, thread_ts=thread, **message
            )
        channel, thread = self._place(target)
        return self._slack.call("chat_postMessage", channel=channel or letter.user, thread_ts=thread, **message)

    def _upload(self, sheet: Sheet, data: bytes, target: Target) -> None:
        """A file cannot be ephemeral. It needs a DM's own id, which a first message reveals without another scope."""
        channel, thread = self._place("thread" if target == "thread" else "direct")
        if not channel:
            channel = self._post({"text": "Here is your file."}, "direct")["channel"]
            self._inbox.amend(self._key, replace(self._letter, direct_channel=channel))
        self._slack.call("files_upload_v2", channel=channel, thread_ts=thread, filename=file_name(sheet), file=data)

    def _place(self, target: Target) -> tuple[str, str | None]:
        """The channel, unless it is a DM whose id is not known, and the thread."""
        letter = self._letter
        if target == "thread" or letter.place == "direct":
            return letter.channel or letter.direct_channel, letter.thread or None
        return letter.direct_channel, None
