"""The finished parts of a command, kept so that it can resume after an interruption."""

import io
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from cuelab.datasets.disk import cache_folder
from cuelab.datasets.fingerprint import fingerprint
from cuelab.modelcore import work

KEPT_FOR = 30 * 24 * 3600  # seconds
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS parts (key TEXT PRIMARY KEY, at REAL, arrays BLOB);
"""


class Journal:
    """A part is known by a digest of its inputs and of the code, so what is recalled is never stale."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()
        self._code = fingerprint([file.read_bytes() for file in sorted(Path(work.__file__).parent.rglob("*.py"))])
        self.keys: list[str] = []
        self.recalled = 0  # parts from an earlier command
        self._own: set[str] = set()

    def key(self, function: Callable[..., Any], item: Any) -> str | None:
        if key := fingerprint([self._code, function, item]):
            self.keys.append(key)
        return key

    def recall(self, key: str) -> Any | None:
        with self._lock:
            found = self._database.execute("SELECT arrays FROM parts WHERE key = ?", [key]).fetchone()
        if found is None:
            return None
        self.recalled += key not in self._own
        arrays = np.load(io.BytesIO(found[0]), allow_pickle=False)
        return arrays["only"] if "only" in arrays else tuple(arrays.values())

    def keep(self, key: str, result: Any) -> None:
        self._own.add(key)
        buffer = io.BytesIO()
        np.savez(buffer, *result) if isinstance(result, tuple) else np.savez(buffer, only=result)
        with self._lock:
            self._database.execute("REPLACE INTO parts VALUES (?, ?, ?)", [key, time.time(), buffer.getvalue()])


@contextmanager
def journal() -> Iterator[Journal]:
    """Its parts are forgotten if the block ends well."""
    path = cache_folder() / "journal-1.sqlite"
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            stack.enter_context(closing(database)).executescript(SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise OSError(
                f"Finished parts cannot be kept in {path} ({error}). Remove that file if it is damaged, or set "
                "CUELAB_CACHE to a writable folder."
            ) from error
        yield (opened := Journal(database))
        database.executemany("DELETE FROM parts WHERE key = ?", [[key] for key in opened.keys])
        database.execute("DELETE FROM parts WHERE at < ?", [time.time() - KEPT_FOR])
