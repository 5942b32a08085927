"""Where cuelab keeps files, and writing them so that a crash never leaves half of one."""

import os
import uuid
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be made again."""
    return Path(os.environ.get("CUELAB_CACHE") or platformdirs.user_cache_path("cuelab", appauthor=False))


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def data_folder() -> Path:
    """For what cannot be made again."""
    return Path(os.environ.get("CUELAB_HOME") or platformdirs.user_data_path("cuelab", appauthor=False))
