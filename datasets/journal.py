"""The finished parts of a command, kept so that it can resume after an interruption."""

import io
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from cuelab.datasets.disk import cache_folder

KEPT_FOR = 30 * 24 * 3600  # seconds
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS parts (job TEXT, call INTEGER, part INTEGER, at REAL, arrays BLOB, PRIMARY KEY (job, call, part));
"""


class Journal:
    """`job` is a digest of everything that the results depend on."""

    def __init__(self, database: sqlite3.Connection, job: str) -> None:
        self._database, self._job, self._call = database, job, 0

    def kept(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM parts WHERE job = ?", [self._job]).fetchone()[0])

    def begin(self) -> dict[int, Any]:
        self._call += 1
        query = "SELECT part, arrays FROM parts WHERE job = ? AND call = ?"
        stored = {
            part: np.load(io.BytesIO(blob)) for part, blob in self._database.execute(query, [self._job, self._call])
        }
        return {part: each["only"] if "only" in each else tuple(each.values()) for part, each in stored.items()}

    def keep(self, index: int, result: Any) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, *result) if isinstance(result, tuple) else np.savez(buffer, only=result)
        row = [self._job, self._call, index, time.time(), buffer.getvalue()]
        self._database.execute("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?)", row)


@contextmanager
def journal_of(job: str) -> Iterator[Journal]:
    """The job's parts are forgotten if the block ends well."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / "journal-1.sqlite", timeout=60, isolation_level=None)) as database:
        database.executescript(SCHEMA)
        yield Journal(database, job)
        database.execute("DELETE FROM parts WHERE job = ? OR at < ?", [job, time.time() - KEPT_FOR])
