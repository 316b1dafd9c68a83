"""Who is a full member of the workspace, and which channels only they can read."""

import time
from collections.abc import Iterator
from typing import Any

from bot.access import Asker
from bot.slack.api import Refused, Slack

# Events say when these change. The limits are for an event that was lost or went to another replica.
PERSON_SECONDS, BYSTANDER_SECONDS, CHANNEL_SECONDS = 30, 600, 5
ASKED_SINGLY = 20  # for more people than this, the whole workspace is listed
_SHARED = ("is_shared", "is_ext_shared", "is_org_shared", "is_pending_ext_shared")
_LIMITED = ("deleted", "is_restricted", "is_ultra_restricted", "is_stranger")


class Directory:
    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        self._people: dict[str, tuple[float, bool]] = {}
        self.names: dict[str, str] = {}  # of those who have been checked
        self._channels: dict[str, tuple[float, bool]] = {}

    def asker(self, user: str) -> Asker:
        """Raises what the call does, if membership cannot be checked."""
        return Asker(user, self._is_member(user, PERSON_SECONDS))

    def is_internal(self, channel: str) -> bool:
        """Whether no guest and no other organisation can read it. Not, if Slack will not say."""
        checked, internal = self._channels.get(channel, (0.0, False))
        if time.time() - checked > CHANNEL_SECONDS:
            try:
                internal = self._inspect(channel)
            except Refused:
                internal = False
            self._channels[channel] = (time.time(), internal)
        return internal

    def forget(self, subject: str) -> None:
        """Something has changed about a user or a channel."""
        self._people.pop(subject, None)
        self._channels = {}

    def _inspect(self, channel: str) -> bool:
        facts = self._slack.call("conversations_info", channel=channel)["channel"]
        if any(map(facts.get, _SHARED)):
            return False
        members = [
            each for each in self._pages("conversations_members", channel=channel) if each != self._slack.bot_user
        ]
        if sum(self._known(member, BYSTANDER_SECONDS) is None for member in members) > ASKED_SINGLY:
            for person in self._pages("users_list"):
                self._learn(person)
        return bool(members) and all(self._is_member(member, BYSTANDER_SECONDS) for member in members)

    def _is_member(self, user: str, seconds: float) -> bool:
        known = self._known(user, seconds)
        return self._learn(self._slack.call("users_info", user=user)["user"]) if known is None else known

    def _known(self, user: str, seconds: float) -> bool | None:
        checked, member = self._people.get(user, (0.0, False))
        return member if time.time() - checked <= seconds else None

    def _learn(self, person: dict[str, Any]) -> bool:
        teams = [person.get("team_id"), *(person.get("enterprise_user") or {}).get("teams", ())]
        member = self._slack.team in teams and not any(map(person.get, _LIMITED))
        self._people[person["id"]] = (time.time(), member)
        self.names[person["id"]] = (person.get("profile") or {}).get("display_name") or person.get("real_name", "")
        return member

    def _pages(self, method: str, **arguments: str) -> Iterator[Any]:
        cursor = None
        while cursor != "":
            page = self._slack.call(method, limit=999, cursor=cursor, **arguments)
            yield from page["members"]
            cursor = (page.get("response_metadata") or {}).get("next_cursor") or ""
