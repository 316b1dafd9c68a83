"""Slack's message markup as plain text, for exports and for live messages alike."""

import re
from collections.abc import Mapping

_BRACKETS = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def unmarked(text: str, names: Mapping[str, str]) -> str:
    """`names` has the users and channels by their ids."""

    def resolve(found: re.Match[str]) -> str:
        target, label = found.groups()
        if target.startswith(("@", "#")):
            return target[0] + (names.get(target[1:]) or label or target[1:])
        if target.startswith("!"):
            return label or "@" + target[1:]
        return label or target.removeprefix("mailto:")

    return _BRACKETS.sub(resolve, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
