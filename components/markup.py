"""Text and tables as HTML, for pages and reports. Everything that comes in is escaped."""

from html import escape

import numpy as np
import pandas as pd

MOST_ROWS = 200
WORDS = {"aic": "AIC", "bic": "BIC", "rmsd": "RMSD", "se": "SE", "holm": "(Holm)"}


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def heading_of(name: str) -> str:
    """The name of a table or a column in words, as in "Log loss SE"."""
    words = " ".join(WORDS.get(word, word) for word in name.split("_"))
    return words if len(name.split("_")[0]) <= 2 else words[0].upper() + words[1:]


def _cells(column: pd.Series) -> list[str]:
    if column.dtype.kind != "f":
        return ["–" if pd.isna(value) is True else escape(str(value)) for value in column]
    sizes = np.abs(column[np.isfinite(column)])
    # One number of decimals down a column makes it easy to compare, unless that would hide the small values.
    decimals = 0 if (sizes % 1 == 0).all() else 1 if sizes.median() >= 100 else 2 if sizes.median() >= 10 else 4
    return [
        "–" if np.isnan(value) else f"{value:.1e}" if 1e-99 < abs(value) < 5e-5 else f"{value:,.{decimals}f}"
        for value in column.to_numpy(float, na_value=np.nan)
    ]


def table_markup(frame: pd.DataFrame, most: int = MOST_ROWS, as_written: bool = False) -> str:
    """With `as_written`, the columns' names are the user's, and are left as they are."""
    names = [str(name) if as_written else heading_of(str(name)) for name in frame.columns]
    columns = [_cells(column) for _, column in frame.head(most).items()]
    head = "".join(f"<th>{escape(name)}</th>" for name in names)
    rows = "".join(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>" for cells in zip(*columns, strict=True))
    more = paragraph(f"The first {most} of {len(frame):,} rows.", "note") if len(frame) > most else ""
    return f'<div class="table" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>{more}'
