"""Simulate people who want one document, know a vague word for it, and go by the text that they are shown.

A seeker is another encoder's vector of the document. It takes the group whose label and summary are nearest, until
the documents fit on two pages; then reads the list. It has one second chance: back to the start, and the next best
group. Its rival pages down the ranked list. A label, a sentence, a title and an excerpt each count as a line.
"""

import random
from pathlib import Path
from statistics import mean, median

import numpy as np
import typer

from benchmarks.homes import opened
from bot.dialog.manager import DialogManager
from bot.replies import Documents, Groups
from bot.sessions.records import Address
from search.encoders.model import Encoder, Vectors

SEEKER = "sentence-transformers/all-mpnet-base-v2"
LISTED, LINES_A_DOCUMENT, CHANCES = 20, 2, 2
ADDRESS = Address("seeker", "terminal")


class Seeker:
    def __init__(self, dialog: DialogManager, encoder: Encoder) -> None:
        self.dialog, self.encoder = dialog, encoder
        self._read: dict[str, Vectors] = {}

    def seek(self, query: str, key: int, wish: Vectors) -> tuple[bool, int]:
        """Whether the document was found, and the lines read."""
        lines = 0
        for chance in range(CHANCES):
            answer, choice = self.dialog.answer(ADDRESS, query, None), chance
            while isinstance(reply := answer.reply, Groups):
                cards, sources = reply.groups, answer.sources
                shown = [[sources.label(c.label), *(sources.quote(each.quote) for each in c.summary)] for c in cards]
                lines += 0 if choice else sum(map(len, shown))
                card = cards[np.argsort([-self._vector(". ".join(each)) @ wish for each in shown])[choice]]
                move = "show" if card.size <= LISTED else "gather"
                answer, choice = self.dialog.answer(ADDRESS, f"{move} {card.number}", None), 0
            assert isinstance(reply, Documents)
            keys = [each.key for each in reply.documents]
            lines += LINES_A_DOCUMENT * (keys.index(key) + 1 if key in keys else len(keys))
            if key in keys:
                return True, lines
        return False, lines

    def _vector(self, text: str) -> Vectors:
        if text not in self._read:
            self._read[text] = self.encoder.encode_documents([text])[0]
        return self._read[text]


def main(home: Path, queries: list[str], each: int = 10, seed: int = 0) -> None:
    installation, chance, rows = opened(home), random.Random(seed), []
    seeker = Seeker(installation.dialog(), installation.models().for_indexing(SEEKER, None)[0])
    explorer = seeker.dialog.explorer(None)
    for query in queries:
        for hit in chance.sample(explorer.retrieve(query, None, 500).hits, each):
            wish = seeker.encoder.encode_queries([explorer.corpus.documents([hit.key])[hit.key].content])[0]
            rows.append((*seeker.seek(query, hit.key, wish), LINES_A_DOCUMENT * hit.rank))
    found = [row for row in rows if row[0]]
    print(f"{len(rows)} seekers, of whom {len(found) / len(rows):.0%} found their document by groups.")
    print(f"Those read a median of {median(row[1] for row in found)} lines, against {median(row[2] for row in found)}.")
    total = mean(lines + (0 if success else paging) for success, lines, paging in rows)
    print(f"If the others then page too, the means are {total:.0f} and {mean(row[2] for row in rows):.0f} lines.")


if __name__ == "__main__":
    typer.run(main)
