"""Which function makes each move."""

from collections.abc import Callable

from bot.dialog import explaining, exploring, keeping, reading, retracing, talking
from bot.dialog.scene import Scene
from bot.moves import Move, Verb
from bot.sessions.records import Outcome

HANDLERS: dict[Verb, Callable[[Scene, Move], Outcome]] = {
    Verb.SEARCH: exploring.search,
    Verb.OVERVIEW: exploring.overview,
    Verb.GATHER: exploring.gather,
    Verb.DROP: exploring.drop,
    Verb.NARROW: exploring.narrow,
    Verb.WIDEN: exploring.widen,
    Verb.LIKE: exploring.like,
    Verb.REGROUP: exploring.regroup,
    Verb.MORE_GROUPS: exploring.regroup,
    Verb.FEWER_GROUPS: exploring.regroup,
    Verb.SHOW: reading.show,
    Verb.MORE: reading.more,
    Verb.OPEN: reading.open_document,
    Verb.PAGE: reading.page,
    Verb.EXPAND: reading.expand,
    Verb.ASK: reading.ask,
    Verb.WHY: explaining.why,
    Verb.ABOUT: explaining.about,
    Verb.RELATED: explaining.related,
    Verb.FOLLOW: explaining.follow,
    Verb.BACK: retracing.back,
    Verb.START_OVER: retracing.start_over,
    Verb.TRAIL: retracing.trail,
    Verb.HISTORY: retracing.history,
    Verb.RESUME: retracing.resume,
    Verb.REVISIT: retracing.revisit,
    Verb.READ: reading.read,
    Verb.SAVE: keeping.save,
    Verb.SAVE_GROUP: keeping.save,
    Verb.UNSAVE: keeping.unsave,
    Verb.SAVED: keeping.saved,
    Verb.BRIEF: keeping.brief,
    Verb.EXPORT: keeping.export,
    Verb.HELP: talking.show_help,
    Verb.HELPFUL: talking.feedback,
    Verb.NOT_HELPFUL: talking.feedback,
    Verb.FORGET_ME: talking.forget_me,
    Verb.ERASE: talking.erase,
    Verb.YES: talking.unasked,
    Verb.NO: talking.decline,
    Verb.GREET: talking.greet,
    Verb.THANK: talking.thank,
    Verb.HINT: talking.unasked,
}

# The moves left to someone with whom nothing is shared. Even `about` is not: the graph may hold a team's own terms.
WITHOUT_DOCUMENTS = frozenset(verb for verb, handler in HANDLERS.items() if handler.__module__ == talking.__name__)
