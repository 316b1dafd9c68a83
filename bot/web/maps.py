"""The map of the current documents, ready to draw."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.dialog.scene import Scene
from bot.rendering.sources import Sources, one_line
from bot.replies import Title

WIDTH, HEIGHT, MARGIN = 440, 380, 16
LETTER, LINE, LONGEST_LABEL = 6.6, 17, 28  # of the labels' type, in the map's units; and in characters


class Mark(NamedTuple):
    x: float
    y: float
    group: int  # from 1
    text: str
    key: int = 0


@dataclass(frozen=True)
class Chart:
    dots: list[Mark]
    labels: list[Mark]
    total: int
    size: tuple[int, int] = (WIDTH, HEIGHT)


def chart(scene: Scene) -> Chart | None:
    if not scene.current_groups or not scene.explorer.hits(scene.current()):
        return None
    hits, groups, places = scene.explorer.layout(scene.current())
    places = MARGIN + places * (np.array([WIDTH, HEIGHT]) - 2 * MARGIN)
    names = {group: scene.label(group) for group in np.unique(groups).tolist()}
    sources = Sources(scene.explorer.corpus, [list(names.values()), [Title(hit.key) for hit in hits]])
    dots = [
        Mark(round(x, 1), round(y, 1), group + 1, sources.title(hit.key), hit.key)
        for hit, group, (x, y) in zip(hits, groups.tolist(), places.tolist(), strict=True)
    ]
    labels: list[Mark] = []
    for group, name in names.items():
        x, y = np.median(places[groups == group], axis=0).tolist()
        labels.append(
            _clear(Mark(x, y, group + 1, f"{group + 1} {one_line(sources.label(name), LONGEST_LABEL)}"), labels)
        )
    return Chart(dots, labels, scene.current().total)


def _clear(label: Mark, others: list[Mark]) -> Mark:
    """Inside the frame, and on the nearest line where no other label is."""
    half = LETTER * len(label.text) / 2
    x = min(max(label.x, half), WIDTH - half)
    beside = [other.y for other in others if abs(other.x - x) < half + LETTER * len(other.text) / 2]
    rows = sorted(range(LINE, HEIGHT, 2), key=lambda y: abs(y - label.y))
    return label._replace(
        x=round(x), y=next((y for y in rows if all(abs(y - each) >= LINE for each in beside)), rows[0])
    )
