"""Answer one letter: decide whose session it moves and who may read the reply, then have it posted."""

import logging
from dataclasses import dataclass, replace

from bot.access import Asker, Audiences
from bot.dialog.manager import Answer, Click, DialogManager
from bot.moves import FEEDBACK, Verb
from bot.moves.grammar import Context, parse
from bot.rendering.lines import plain_text
from bot.sessions.records import Address
from bot.slack.api import Refused, Slack, Unavailable
from bot.slack.directory import Directory
from bot.slack.home import home_view
from bot.slack.inbox import Inbox, Taken
from bot.slack.posting import Poster, Target

SURFACE = "slack"
CHECKS = 4  # attempts at a membership check that Slack fails without saying when to try again
UNCHECKED = "I could not check your membership of this workspace, so I cannot search for you. Please try again later."

_PERSONAL = frozenset({Verb.HISTORY, Verb.RESUME, Verb.SAVED})
_QUIET = FEEDBACK | {Verb.SAVE, Verb.SAVE_GROUP, Verb.UNSAVE, Verb.FORGET_ME}  # their replies concern nobody else

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Route:
    address: Address
    allowed: frozenset[str]
    target: Target
    clicked: str | None


class Responder:
    def __init__(
        self, slack: Slack, directory: Directory, inbox: Inbox, audiences: Audiences, dialog: DialogManager
    ) -> None:
        self._slack, self._directory, self._inbox = slack, directory, inbox
        self._audiences, self._dialog = audiences, dialog

    def __call__(self, taken: Taken) -> None:
        letter, poster = taken.letter, Poster(self._slack, self._inbox, taken)
        if letter.notice:
            return poster.notice(letter.notice)
        try:
            route = self._route(taken, self._directory.asker(letter.user))
        except (Refused, Unavailable) as error:
            if isinstance(error, Unavailable) and (error.seconds or taken.attempts < CHECKS):
                raise
            _log.error("Membership could not be checked: %s", error)
            return None if letter.overheard else poster.notice(UNCHECKED)
        if letter.place == "home":
            view = home_view(self._dialog.scene(route.address, route.allowed))
            self._slack.call("views_publish", user_id=letter.user, view=view)
        elif answer := self._answer(taken, route):
            # A click leaves no message in the thread, so its reply says whose it was.
            name = self._directory.names.get(letter.user) if letter.clicked and route.target == "thread" else None
            self._deliver(answer, route, poster, f"{name}: {letter.text}" if name else "")
        return None

    def _route(self, taken: Taken, asker: Asker) -> Route:
        """Only what is shared with everyone is posted in a channel, and only in one that everyone belongs in."""
        letter, own = taken.letter, self._audiences.allowed(asker)
        if letter.place != "channel":
            target: Target = "command" if letter.place == "command" else "direct"
            return Route(Address(taken.user, SURFACE, letter.conversation), own, target, letter.clicked)
        thread = Address(taken.user, SURFACE, letter.conversation)
        direct = Route(Address(taken.user, SURFACE), own, "direct" if own else "aside", letter.clicked)
        common = self._audiences.allowed(asker, overheard=True)
        verb = parse(letter.text, Context()).verb
        if not common or verb in _PERSONAL or not self._directory.is_internal(letter.channel):
            return direct
        if verb is Verb.EXPORT and self._dialog.store.saved(taken.user):
            latest = self._dialog.store.latest(thread, 1)
            return replace(direct, clicked=letter.clicked or (latest[0].token if latest else None))
        return Route(thread, common, "aside" if verb in _QUIET else "thread", letter.clicked)

    def _answer(self, taken: Taken, route: Route) -> Answer | None:
        letter, dialog = taken.letter, self._dialog
        click = Click(route.clicked, letter.conversation, letter.move)
        if letter.overheard and not (
            dialog.is_move(route.address, letter.text, route.allowed) or dialog.store.delivered(taken.key)
        ):
            return None
        return dialog.answer(route.address, letter.text, route.allowed, taken.key, click)

    def _deliver(self, answer: Answer, route: Route, poster: Poster, heard: str) -> None:
        if answer.turn is None:  # nothing was stored, so a retry could not find this reply again
            poster.settle(plain_text(answer.reply, answer.sources))
        else:
            # A reply that an earlier attempt made in private stays private, whatever has changed since.
            poster.reply(answer, route.target if answer.turn.address == route.address else "direct", heard)
