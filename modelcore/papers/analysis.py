"""What the papers' analyses return: named tables, and notes on what did not apply."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, Self

import pandas as pd

from cuelab.modelcore.records import Record


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Record):
    name: str
    frames: Mapping[str, pd.DataFrame]
    notes: tuple[str, ...] = ()
    simulated: bool = False

    @classmethod
    def gathering(cls, name: str, parts: Iterable["Analysis"], first: str, **record: Any) -> Self:
        """Every table and note of `parts`, with the table `first` in front."""
        parts = list(parts)
        frames = {key: frame for part in parts for key, frame in part.frames.items()}
        notes = dict.fromkeys(note for part in parts for note in part.notes)
        return cls(name, {first: frames[first]} | frames, tuple(notes), parts[0].simulated, **record)

    @property
    def title(self) -> str:
        return self.name + (" (simulated answers)" if self.simulated else "")

    def to_frame(self) -> pd.DataFrame:
        return next(iter(self.frames.values())).copy()

    def tables(self) -> dict[str, pd.DataFrame]:
        notes = {"notes": pd.DataFrame({"note": self.notes})} if self.notes else {}
        return {name: frame.copy() for name, frame in self.frames.items()} | notes

    def __repr__(self) -> str:
        return "\n".join([super().__repr__() if len(self._preview()) else self.title, *self.notes])

    def _repr_html_(self) -> str:
        return super()._repr_html_() + "".join(f"<p>{escape(note)}</p>" for note in self.notes)
