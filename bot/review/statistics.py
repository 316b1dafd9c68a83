"""Where the bot serves people and where it fails them, counted over recorded turns."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from bot.moves import FEEDBACK, TALK, Verb
from bot.review.transcripts import Selection
from bot.sessions.database import Database
from bot.sessions.tables import sessions, turns

Bars = list[tuple[str, float]]

LISTED = 10
DEEPEST = 8  # turns; searches that took more share a bar
_TAKING = frozenset({Verb.SAVE, Verb.SAVE_GROUP, Verb.BRIEF, Verb.EXPORT})


@dataclass(frozen=True)
class Overview:
    turns: int
    users: int
    searches: int
    common: Bars
    fruitless: Bars  # queries that found nothing
    abandoned: Bars  # queries that found something, of which nothing was opened, saved or exported
    outcomes: Bars
    depths: Bars  # searches by the turns that it took to open a document, the search and the opening included
    feedback: Bars
    latency: Bars  # milliseconds


def overview(database: Database, selection: Selection, limit: int | None) -> Overview:
    """Of the selection's latest turns."""
    own = (turns.c[name] for name in ("verb", "query", "total", "reply_type", "search_id", "helpful", "milliseconds"))
    query = select(sessions.c.user_id, *own).join_from(turns, sessions).order_by(turns.c.id.desc()).limit(limit)
    rows = database.rows(query.where(*selection.of_sessions(), *selection.of_turns()))[::-1]
    common, fruitless, lengths = Counter[str](), Counter[str](), Counter[str]()
    found: dict[str, str] = {}  # each search's query
    opened: dict[str, int] = {}
    taken = set()
    for _, verb, words, total, reply, search, _, _ in rows:
        if words is not None and reply != "error":
            common[words] += 1
            if not total:
                fruitless[words] += 1
                continue
            found[search] = words
        if search in found and verb not in TALK and verb not in FEEDBACK:
            lengths[search] += 1
            if reply == "document":
                opened.setdefault(search, lengths[search])
            elif verb in _TAKING and total:
                taken.add(search)
    abandoned = Counter(words for search, words in found.items() if search not in opened and search not in taken)
    depths, ratings = Counter(min(each, DEEPEST) for each in opened.values()), Counter(row[6] for row in rows)
    times = np.percentile([row[7] for row in rows] or [0], [50, 90, 95, 99]).round().tolist()
    return Overview(
        len(rows),
        len({row[0] for row in rows}),
        common.total(),
        list(common.most_common(LISTED)),
        list(fruitless.most_common(LISTED)),
        list(abandoned.most_common(LISTED)),
        [
            ("Led to a document", len(found) - abandoned.total()),
            ("Abandoned", abandoned.total()),
            ("Found nothing", fruitless.total()),
        ],
        [(f"{depth}{' or more' * (depth == DEEPEST)} turns", depths[depth]) for depth in range(2, DEEPEST + 1)],
        [("Helpful", ratings[True]), ("Not helpful", ratings[False])],
        list(zip(("Median", "90th percentile", "95th percentile", "99th percentile"), times, strict=True)),
    )
