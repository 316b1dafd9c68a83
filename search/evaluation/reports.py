"""An experiment's results as a table, as JSON and as a plot."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, pstdev

import numpy as np

Scores = Mapping[str, float]


@dataclass(frozen=True)
class Row:
    """One method's scores in each run, or for each topic or query."""

    names: Mapping[str, str | int]
    runs: Sequence[Scores]

    @property
    def means(self) -> dict[str, float]:
        return mean(self.runs)

    @property
    def spreads(self) -> dict[str, float]:
        """Standard deviations."""
        return {name: pstdev(run[name] for run in self.runs) for name in self.runs[0]}


def mean(runs: Sequence[Scores]) -> dict[str, float]:
    return {name: fmean(run[name] for run in runs) for name in runs[0]}


def json_line(row: Row) -> str:
    means, spreads = ({name: round(value, 4) for name, value in each.items()} for each in (row.means, row.spreads))
    return json.dumps({**row.names, **means, "n": len(row.runs), "spread": spreads})


def table(rows: Sequence[Row]) -> str:
    """In Markdown, aligned so that it also reads in a terminal."""
    cells = [{**{name: str(value) for name, value in row.names.items()}, **_figures(row)} for row in rows]
    heads = list(dict.fromkeys(name for each in cells for name in each))
    lines = [heads, ["---"] * len(heads), *([each.get(head, "") for head in heads] for each in cells)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def plot(rows: Sequence[Row], file: Path) -> None:
    """A panel for each measure, and in it a bar with its spread for each row."""
    from matplotlib.figure import Figure

    measures = [name for name in rows[0].means if all(name in row.means for row in rows)]
    varied = [name for name in rows[0].names if len({row.names[name] for row in rows}) > 1] or list(rows[0].names)
    figure = Figure((3 + 1.8 * len(measures), 1 + 0.3 * len(rows)), layout="constrained")
    places = -np.arange(len(rows))
    for axes, name in zip(figure.subplots(1, len(measures), sharey=True, squeeze=False)[0], measures, strict=True):
        axes.barh(places, [row.means[name] for row in rows], xerr=[row.spreads[name] for row in rows])
        axes.set_yticks(places, [", ".join(str(row.names[each]) for each in varied) for row in rows], parse_math=False)
        axes.set_title(name)
    figure.savefig(file)


def _figures(row: Row) -> dict[str, str]:
    spreads = row.spreads
    return {
        name: f"{value:.3f}" + (f" ± {spreads[name]:.3f}" if len(row.runs) > 1 else "")
        for name, value in row.means.items()
    }
