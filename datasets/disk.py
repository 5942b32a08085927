"""Where cuelab keeps files, and writing them so that a crash never leaves half of one."""

import os
import uuid
from functools import partial
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be made again."""
    return Path(os.environ.get("CUELAB_CACHE") or platformdirs.user_cache_path("cuelab", appauthor=False)).expanduser()


def data_folder() -> Path:
    """For what cannot be made again."""
    return Path(os.environ.get("CUELAB_HOME") or platformdirs.user_data_path("cuelab", appauthor=False)).expanduser()


def write_atomically(path: Path, content: bytes) -> None:
    try:
        _replace(path.expanduser().resolve(), content)
    except OSError as error:  # which names the draft, and not the file that was asked for
        raise type(error)(
            f"{path} cannot be written: {error.strerror}. Close it if another program has it open, or save elsewhere."
        ) from error


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A private file stays private. Windows cannot remove a draft that is read-only.
    mode = path.stat().st_mode & 0o666 | 0o200 if path.exists() else 0o666
    draft = path.with_name(f".cuelab-{uuid.uuid4().hex}")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
