"""One self-contained HTML page, with no script and no outside request. All that is given to it stays text."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import replace
from html import escape
from importlib.resources import files
from typing import Any

import pandas as pd

from cuelab.components.plots.chart import Chart
from cuelab.components.plots.static import render
from cuelab.modelcore.records import __version__

FIGURE_SIZE = (4.3, 2.7)  # inches; still legible at a phone's width
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Document:
    """Add the parts in order, then call `html()`."""

    def __init__(self, title: str, lead: str = "") -> None:
        self._title, self._lead = title, lead
        self._sections: list[str] = []
        self._parts: list[str] = []

    def section(self, title: str) -> None:
        """A main heading, which the top of the page links to."""
        self._sections.append(title)
        self._parts.append(f'<h2 id="{_anchor(title)}">{escape(title)}</h2>')

    def heading(self, title: str) -> None:
        self._parts.append(f"<h3>{escape(title)}</h3>")

    def paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def note(self, text: str) -> None:
        self._parts.append(f'<p class="note">{escape(text)}</p>')

    def bullets(self, items: Iterable[str]) -> None:
        self._parts.append(f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>")

    def table(
        self, frame: pd.DataFrame, formats: Mapping[str, str] | None = None, marked: Iterable[bool] | None = None
    ) -> None:
        """`formats` holds format specifications by column, such as ".1f". Rows that are `marked` are tinted."""
        formats = formats or {}
        kinds = [
            ' class="number"' if name in formats or pd.api.types.is_numeric_dtype(column) else ""
            for name, column in frame.items()
        ]
        columns = list(zip(frame.columns, kinds, strict=True))
        head = "".join(f'<th scope="col"{kind}>{escape(str(name))}</th>' for name, kind in columns)
        rows = []
        tints = [False] * len(frame) if marked is None else marked
        for values, tinted in zip(frame.itertuples(index=False), tints, strict=True):
            cells = "".join(
                f"<td{kind}>{escape(_cell(value, formats.get(name)))}</td>"
                for value, (name, kind) in zip(values, columns, strict=True)
            )
            rows.append(f'<tr class="marked">{cells}</tr>' if tinted else f"<tr>{cells}</tr>")
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        self._parts.append(f'<div class="table" tabindex="0">{table}</div>')

    def charts(self, *charts: Chart) -> None:
        """Charts side by side, where there is room."""
        self._parts.append(f'<div class="figures">{"".join(map(_figure, charts))}</div>')

    def append(self, other: "Document") -> None:
        """The parts of another page, as when a summary that comes first is written last."""
        self._sections += other._sections
        self._parts += other._parts

    def html(self) -> str:
        style = files(__package__).joinpath("document.css").read_text(encoding="utf-8")
        links = "".join(f'<a href="#{_anchor(title)}">{escape(title)}</a>' for title in self._sections)
        return "\n".join(
            [
                '<!doctype html><html lang="en"><head><meta charset="utf-8">',
                f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
                '<meta name="viewport" content="width=device-width, initial-scale=1">',
                f'<link rel="icon" href="data:,"><title>{escape(self._title)}</title><style>{style}</style></head>',
                f'<body><main><h1>{escape(self._title)}</h1><p class="lead">{escape(self._lead)}</p>',
                f"<nav>{links}</nav>" if len(self._sections) > 1 else "",
                *self._parts,
                f"<footer>Made by cuelab {escape(__version__)}.</footer></main></body></html>\n",
            ]
        )


def _anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def _cell(value: Any, specification: str | None) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, str):
        return value
    return format(value, specification or (".3f" if isinstance(value, float) else "")).replace("-", "−")


def _figure(chart: Chart) -> str:
    # The title and note are the page's own text, so that they wrap and can be searched.
    picture = b64encode(render(replace(chart, title="", note=""), "svg", size=FIGURE_SIZE)).decode("ascii")
    described = ". ".join(filter(None, (chart.title, chart.x.label, chart.y.label)))
    return (
        f'<figure><b>{escape(chart.title)}</b><img alt="{escape(described)}" src="data:image/svg+xml;base64,{picture}">'
        f'<figcaption class="note">{escape(chart.note)}</figcaption></figure>'
    )
