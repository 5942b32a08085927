"""What a set of files offers to choose from, for menus that write a mapping."""

import re
from collections.abc import Sequence
from typing import Any

from cuelab.datasets.reader.roles import role_of
from cuelab.datasets.reader.sheet import FILE, FOLDER, ROW, SHEET, Sheet
from cuelab.datasets.reader.sources import Part

MOST_VALUES, MOST_COLUMNS, SAMPLE = 30, 300, 20_000


def survey(parts: Sequence[Part], given: dict[str, Any]) -> dict[str, Any]:
    sheet = Sheet([part._replace(table=part.table.head(SAMPLE // len(parts) + 50)) for part in parts])
    values = {name: list(sheet[name].levels().values()) for name in sheet.names[:MOST_COLUMNS]}
    mixed = [
        name for name, own in values.items() if any(re.search(r"\d[A-Za-z_]|[A-Za-z_]\d", text) for text in own[:5])
    ]
    others = {FILE: "the file's name", SHEET: "the sheet's name", FOLDER: "the folder's name", ROW: "the rows' order"}
    others |= {
        f"{name}:{part}": f"the {part} in {others.get(name, name)}"
        for name in (FILE, *mixed)
        for part in ("digits", "letters")
    }

    def values_of(role: str) -> list[str]:
        names = [name for name in values if given.get(role) == name or (role_of(name) or [None])[0] == role]
        return sorted({value[:100] for name in names for value in values[name][:MOST_VALUES]})

    return {
        "columns": [
            [name, sorted(text for text in own[:MOST_VALUES] if len(text) < 100)] for name, own in values.items()
        ],
        "others": list(others.items()),
        "keys": values_of("response"),
        "categories": values_of("outcome"),
        "tables": [part.name for part in parts[:MOST_COLUMNS]] if len(parts) > 1 else [],
    }
