"""What a message asks for."""

from dataclasses import dataclass
from enum import StrEnum, auto

from search.queries import Filter


class Verb(StrEnum):
    SEARCH = auto()
    OVERVIEW = auto()
    GATHER = auto()
    DROP = auto()
    NARROW = auto()
    WIDEN = auto()
    LIKE = auto()
    REGROUP = auto()
    MORE_GROUPS = auto()
    FEWER_GROUPS = auto()
    SHOW = auto()
    MORE = auto()
    OPEN = auto()
    PAGE = auto()
    EXPAND = auto()
    ASK = auto()
    WHY = auto()
    ABOUT = auto()
    RELATED = auto()
    FOLLOW = auto()  # pick one of the related topics
    BACK = auto()
    START_OVER = auto()
    TRAIL = auto()
    HISTORY = auto()
    RESUME = auto()
    REVISIT = auto()  # a click on one of the user's own steps, whose id is the text
    READ = auto()  # a click on a document: its key, and the offset to open it at
    SAVE = auto()
    SAVE_GROUP = auto()
    UNSAVE = auto()
    SAVED = auto()
    BRIEF = auto()
    EXPORT = auto()
    HELP = auto()
    HELPFUL = auto()
    NOT_HELPFUL = auto()
    FORGET_ME = auto()
    ERASE = auto()  # only ever reached by accepting what FORGET_ME offers
    YES = auto()
    NO = auto()
    GREET = auto()
    THANK = auto()
    HINT = auto()  # a mistake that the grammar itself can explain


TALK = frozenset({Verb.GREET, Verb.THANK})
# What any message between people may be read as, so it is no sign that the bot was meant.
ORDINARY = TALK | {Verb.SEARCH, Verb.ASK}
FEEDBACK = frozenset({Verb.HELPFUL, Verb.NOT_HELPFUL})


@dataclass(frozen=True)
class Move:
    verb: Verb
    numbers: tuple[int, ...] = ()  # as the user counts, from 1
    text: str = ""
    filter: Filter | None = None
