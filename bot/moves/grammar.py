"""Read a message as a move. It is one only if all of it parses as one; anything else is a search."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.moves import ORDINARY, Move, Verb
from bot.moves.periods import date_filter
from bot.moves.selections import named, numbers
from search.queries import Filter

# A bare number this far beyond a list, or by a tenth of its length, is a slip. Further out it is a search: 747, 1984.
NEAR_MISS = 10
_LONGEST_LIST = 2_000


@dataclass(frozen=True)
class Context:
    """What is on the screen, as far as it decides what words mean."""

    bare: Verb | None = None  # what a bare number does
    listed: int = 0  # the length of the list that it picks from
    groups: int = 0
    documents: int = 0
    labels: Callable[[], Sequence[str]] = tuple
    collections: Sequence[str] = ()
    mid_trail: bool = False


_PHRASES = {
    Verb.OVERVIEW: r"overview|what(?:'?s| is) in (?:here|there|this collection)|what do you have|browse",
    Verb.WIDEN: r"widen|broaden|more like these",
    Verb.LIKE: r"(?:more )?like (?:this|it)",
    Verb.MORE_GROUPS: r"more (?:groups|clusters)",
    Verb.FEWER_GROUPS: r"(?:fewer|less) (?:groups|clusters)",
    Verb.SHOW: r"(?:show|list)(?: all| everything| them)?",
    Verb.MORE: r"(?:show )?more|next(?: page)?",
    Verb.OPEN: r"open",
    Verb.DROP: r"drop",
    Verb.GATHER: r"gather",
    Verb.WHY: r"why",
    Verb.RELATED: r"(?:show )?related(?: topics)?|what else",
    Verb.BACK: r"(?:go )?back|undo",
    Verb.START_OVER: r"start (?:over|again)",
    Verb.TRAIL: r"trail|where am i",
    Verb.HISTORY: r"history",
    Verb.RESUME: r"resume",
    Verb.SAVE: r"save(?: this| it)?",
    Verb.SAVED: r"(?:show )?saved|(?:my )?reading list",
    Verb.BRIEF: r"brief",
    Verb.HELP: r"/?help(?: me)?|what can (?:you|i) do|how does this work",
    Verb.HELPFUL: r"(?:that(?:'s| is| was) )?helpful",
    Verb.NOT_HELPFUL: r"(?:that(?:'s| is| was) )?(?:not |un)helpful",
    Verb.FORGET_ME: r"forget me",
    Verb.YES: r"y|yes|yeah|yep|sure|confirm|search everything",
    Verb.NO: r"no|nope|cancel|never ?mind",
    Verb.GREET: r"(?:hi|hello|hey|hiya|good (?:morning|afternoon|evening))(?:,? (?:there|rescatter|bot))?",
    Verb.THANK: r"(?:(?:ok|okay|great|cool|nice|perfect),? )?(?:many )?(?:thanks|thank you|thx|cheers|ta)"
    r"(?: a lot| so much| very much)?|ok|okay|great|cool|nice|perfect|got it|(?:good)?bye",
}
_WITH_GROUPS = {
    Verb.GATHER: r"gather|pick|select|choose|just|only",
    Verb.DROP: r"drop|not|without|except|(?:all|everything) (?:but|except)",
    Verb.SHOW: r"show(?: me)?|list",
    Verb.WHY: r"why|explain|about",
    Verb.SAVE_GROUP: r"save(?= (?:groups? |the .+ groups?$))",
}
_WITH_NUMBERS = {
    Verb.OPEN: r"open|read",
    Verb.SAVE: r"save",
    Verb.UNSAVE: r"unsave",
    Verb.LIKE: r"(?:more )?like|similar to",
    Verb.EXPAND: r"expand",
    Verb.PAGE: r"page",
    Verb.RESUME: r"resume",
    Verb.BACK: r"(?:go )?back",
}
_REGROUP = re.compile(r"(?:regroup (?:in|into) |split into )?(\w+) (?:groups?|clusters?)")
_EXPORT = re.compile(r"export(?: (?:saved|brief))?(?: (?:as|to))?(?: (markdown|md|csv|rdf|turtle|ttl))?")
_NARROW = re.compile(r"narrow(?: (?:down )?(?:to|by))? (.+)", re.IGNORECASE)
_NAMING = {Verb.ABOUT: r"about (.+?)[?!]*", Verb.RELATED: r"related to (.+?)[?!]*"}
_FORCED = re.compile(r"search(?: for)?:? (.+)", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:(?:hi|hello|hey)[,!] )?(?:please |(?:can|could|would) you (?:please )?)?"
    r"(?:(?:tell me|i(?:'d like| would like| want| need) to (?:know|learn|read))(?: more| something)? about"
    r"|(?:(?:find|show|give|get)(?: me)? |(?:do you have|have you got|is there|are there) )?(?:some |any |all |the )?"
    r"(?:documents?|docs|articles?|info|information|anything|something|everything|stuff) (?:about|on|regarding)"
    r"|what do (?:you|we) (?:have|know) (?:about|on)|(?:i'?m |i am )?(?:looking|searching) for"
    r"|(?:i'?m|i am) interested in|find me|show me|look up|search for) (.+?)(?:,? (?:please|thanks))?[?.!]*",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"(?:who|whom|whose|what|when|where|why|which|how)(?:'s)? (?!to )\S+ .+")
_EMOJI_NAMES = re.compile(r"(?<!\w):(?:[a-z][\w+-]*|[+-]1|100):")
_COURTESY = re.compile(r"^please,? |,? please$")
_EDGE = re.compile(r"[^\w\]]+$")
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "–": "-", "—": "-"})


def parse(message: str, context: Context) -> Move:
    text = " ".join(message.translate(_TYPOGRAPHY).split())
    plain = _COURTESY.sub("", _EDGE.sub("", _EMOJI_NAMES.sub("", text.lower())).strip())
    if not plain:
        return Move(Verb.HELP if text == "?" else Verb.THANK if text else Verb.GREET)
    if move := _fixed(plain) or _picking(plain, context) or _bare(plain, context) or _narrowing(text, plain, context):
        return move
    for verb, pattern in _NAMING.items():
        if name := re.fullmatch(pattern, text, re.IGNORECASE):
            return Move(verb, text=name[1])
    if wanted := _FORCED.fullmatch(text) or _ASIDE.fullmatch(text):
        return Move(Verb.SEARCH, text=wanted[1])
    if context.mid_trail and ((text.endswith("?") and " " in plain) or _QUESTION.fullmatch(plain)):
        return Move(Verb.ASK, text=text)
    return Move(Verb.SEARCH, text=text)


def may_be_move(message: str, collections: Sequence[str]) -> bool:
    """Whether any screen could make it one. What fails this is a search, a question or talk wherever it is said."""
    anything = Context(Verb.GATHER, _LONGEST_LIST, 1, 1, lambda: [message], collections, mid_trail=True)
    return parse(message, anything).verb not in ORDINARY


def _fixed(plain: str) -> Move | None:
    for verb, pattern in _PHRASES.items():
        if re.fullmatch(pattern, plain):
            return Move(verb)
    if export := _EXPORT.fullmatch(plain):
        return Move(
            Verb.EXPORT,
            text={None: "markdown", "md": "markdown", "turtle": "rdf", "ttl": "rdf"}.get(export[1], export[1]),
        )
    if plain in ("search", "narrow", "about"):
        return Move(Verb.HINT, text=f"Put some words after it: {plain} battery. To look for the word: search {plain}.")
    return None


def _picking(plain: str, context: Context) -> Move | None:
    """A verb and a selection."""
    for verbs, size in ((_WITH_GROUPS, context.groups), (_WITH_NUMBERS, context.documents)):
        for verb, pattern in verbs.items():
            if not (match := re.fullmatch(rf"(?:{pattern}) (.+)", plain)):
                continue
            if picked := numbers(match[1], size):
                return Move(verb, picked)
            if verbs is _WITH_GROUPS and (move := _by_name(verb, match[1], context)):
                return move
    regroup = _REGROUP.fullmatch(plain)
    if regroup and not regroup[1].endswith(("st", "nd", "rd", "th")) and (count := numbers(regroup[1], 0)):
        return Move(Verb.REGROUP, count)
    return None


def _bare(plain: str, context: Context) -> Move | None:
    explicit = plain.startswith(("group ", "groups ")) and context.groups
    verb, size = (Verb.GATHER, context.groups) if explicit else (context.bare, context.listed)
    picked = numbers(plain, size)
    if verb and picked and max(picked) <= size + max(NEAR_MISS, size // 10):
        return Move(verb, picked)
    return _by_name(Verb.GATHER, plain, context)


def _by_name(verb: Verb, text: str, context: Context) -> Move | None:
    if not context.groups or not text.startswith("the ") or not (fits := named(text, context.labels())):
        return None
    if unclear := next((fit for fit in fits if len(fit) > 1 and not text.endswith(("ones", "groups"))), None):
        return Move(Verb.HINT, text=f"That could be group {' or '.join(map(str, unclear))}. Type its number.")
    return Move(verb, tuple(dict.fromkeys(number for fit in fits for number in fit)))


def _narrowing(text: str, plain: str, context: Context) -> Move | None:
    """The move keeps the whole message, to offer as a search if nothing matches."""
    narrow = _NARROW.fullmatch(text)
    condition = plain.removeprefix("narrow ").removeprefix("only ")
    collection = next((name for name in context.collections if condition == f"in {name.lower()}"), None)
    if found := Filter(collection=collection) if collection else date_filter(condition):
        return Move(Verb.NARROW, text=text, filter=found)
    if narrow and context.mid_trail:
        return Move(Verb.NARROW, text=text, filter=Filter(words=narrow[1]))
    return None
