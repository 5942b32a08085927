"""Tables as CSV and Excel files, in which text stays text."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from cuelab.datasets.disk import write_atomically
from cuelab.modelcore import work
from cuelab.modelcore.errors import check_choice

FORMATS = ("csv", "xlsx")
EXCEL_ROWS, ROWS_AT_ONCE = 1_048_575, 50_000
FORMULA = re.compile(r"(?![+-]?\d*\.?\d+$)\s*[=+\-@]|[\t\r]")  # what a spreadsheet would run; plain numbers are safe


def _guarded(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def csv_text(frame: pd.DataFrame, line_end: str = "\r\n") -> str:
    """CSV cannot mark a cell as text, so text that looks like a formula gets an apostrophe in front."""
    frame = frame.set_axis([_guarded(name) for name in frame.columns], axis=1)
    for i, (_, column) in enumerate(frame.items()):
        if column.dtype.kind == "O" and any(_guarded(value) is not value for value in column.unique()):
            frame.isetitem(i, column.astype(object).map(_guarded))

    def lines(first: int) -> str:
        return frame.iloc[first : first + ROWS_AT_ONCE].to_csv(index=False, header=not first, lineterminator=line_end)

    return "".join(work.in_turn(lines, range(0, max(len(frame), 1), ROWS_AT_ONCE), "Writing"))


def _workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if (longest := max(map(len, tables.values()))) > EXCEL_ROWS:
        raise ValueError(f"Excel takes {EXCEL_ROWS:,} rows, and this table has {longest:,}. Save it as CSV.")
    book, buffer = Workbook(write_only=True), io.BytesIO()

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else str(value) if value in (float("inf"), -float("inf")) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
        text.data_type = "s"
        return text

    for name, frame in tables.items():
        sheet = book.create_sheet(re.sub(r"[^\w %-]", "", name)[:31] or None)
        sheet.freeze_panes = "A2"
        sheet.append([cell(str(column)) for column in frame.columns])
        with work.progress("Writing") as advance:
            for done, row in enumerate(frame.itertuples(index=False, name=None)):
                work.checkpoint()
                advance(done / len(frame))
                sheet.append([cell(value) for value in row])
    book.save(buffer)
    return buffer.getvalue()


def table_bytes(name: str, frame: pd.DataFrame, kind: str) -> bytes:
    check_choice("table format", kind, FORMATS)
    # The byte-order mark tells Excel that a CSV file is in UTF-8.
    return csv_text(frame).encode("utf-8-sig") if kind == "csv" else _workbook({name: frame})


def save_tables(tables: Mapping[str, pd.DataFrame], path: Path) -> list[Path]:
    """Gives the files that were written."""
    if (kind := path.suffix[1:].lower()) == "xlsx":
        write_atomically(path, _workbook(tables))
        return [path]
    files = [path if i == 0 else path.with_stem(f"{path.stem}-{name}") for i, name in enumerate(tables)]
    for file, (name, frame) in zip(files, tables.items(), strict=True):
        write_atomically(file, table_bytes(name, frame, kind))
    return files
