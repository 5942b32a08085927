"""One HTML page that holds everything it shows, and runs no script."""

import base64
from html import escape
from pathlib import Path

import pandas as pd

from cuelab.components.markup import heading_of, paragraph, table_markup
from cuelab.components.plots import charts_of
from cuelab.components.plots.chart import Chart
from cuelab.components.plots.static import render
from cuelab.modelcore import work
from cuelab.modelcore.records import Record, __version__

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
MOST_ROWS, SHOWN_OPEN = 2000, 30


class Document:
    def __init__(self, title: str) -> None:
        self._title, self._parts = title, [f"<h1>{escape(title)}</h1>"]

    def heading(self, text: str, tag: str = "") -> None:
        self._parts.append(f"<h2>{escape(text)}{tag and f' <small>{escape(tag)}</small>'}</h2>")

    def text(self, text: str, kind: str = "") -> None:
        self._parts += [paragraph(line, kind) for line in text.splitlines()]

    def table(self, frame: pd.DataFrame, name: str = "") -> None:
        markup = table_markup(frame, MOST_ROWS)
        opened = " open" * (len(frame) <= SHOWN_OPEN)
        self._parts.append(
            f"<details{opened}><summary>{escape(heading_of(name))}</summary>{markup}</details>" if name else markup
        )

    def chart(self, chart: Chart) -> None:
        work.checkpoint()
        height = float(min(max(3, 0.6 + 0.2 * len(chart.y.ticks or ())), 12))
        picture = base64.b64encode(render(chart, "svg", size=(6.5, height))).decode()
        self._parts.append(f'<img alt="{escape(chart.title)}" src="data:image/svg+xml;base64,{picture}">')

    def result(self, result: Record) -> None:
        self.heading(result.title)
        self.text(result.note, "note")
        for chart in charts_of(result):
            self.chart(chart)
        for name, frame in result.tables().items():
            self.table(frame, name)

    def html(self) -> str:
        style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
        return (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(self._title)}</title>'
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
            f'<meta name="viewport" content="width=device-width, initial-scale=1"><style>{style}</style>'
            f"<main>{''.join(self._parts)}<footer>Made with cuelab {__version__}</footer></main></html>"
        )
