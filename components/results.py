"""Any result, shown as its charts and tables."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import pandas as pd
import panel as pn

from cuelab.components.markup import heading_of, paragraph, table_markup
from cuelab.components.plots import charts_of
from cuelab.components.plots.chart import Chart
from cuelab.components.plots.plot import Plot
from cuelab.components.widgets.layout import box, card, fold, grid, html
from cuelab.modelcore.records import Record

SHOWN_OPEN = 25  # rows; a longer table starts folded


class Table(pn.viewable.Viewer):
    def __init__(self, title: str = "", frame: pd.DataFrame | None = None) -> None:
        super().__init__()
        self._title, self._table = html(), html()
        self.layout = box(self._title, self._table, kind="tight")
        self.show(title, frame)

    def show(self, title: str, frame: pd.DataFrame | None, note: str = "") -> None:
        self.layout.visible = frame is not None
        if frame is not None:
            self._title.object = f"<h2>{escape(title)}</h2>"
            self._table.object = table_markup(frame) + paragraph(note, "note")

    def __panel__(self) -> Any:
        return self.layout


class Shown(NamedTuple):
    """What is drawn of a result. Making it takes time, so that is done off the page's thread."""

    result: Record
    charts: list[Chart]
    tables: dict[str, pd.DataFrame]

    @classmethod
    def of(cls, result: Record) -> "Shown":
        return cls(result, charts_of(result), result.tables())


def result_cards(results: Sequence[Shown]) -> list[Any]:
    cards = []
    for result, charts, tables in results:
        rows = max((len(chart.y.ticks or ()) for chart in charts), default=0)
        plots = [
            Plot(chart, height=max(260, 60 + 19 * rows), wide=i == len(charts) - 1 and i % 2 == 0)
            for i, chart in enumerate(charts)
        ]
        parts = [
            Table(heading_of(name), frame)
            if i == 0 and len(frame) <= SHOWN_OPEN
            else fold(heading_of(name), lambda name=name, frame=frame: [Table(heading_of(name), frame)])  # type: ignore[misc]
            for i, (name, frame) in enumerate(tables.items())
        ]
        about = "".join(paragraph(line, "note") for line in (result.title, *result.note.splitlines()))
        cards += [grid(*plots), card(html(about), *parts)][not plots :]
    return cards
