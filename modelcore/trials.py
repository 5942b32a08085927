"""Trials: what was shown, what was true and what was answered, run by run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cuelab.modelcore.engine.loop import Sequences
from cuelab.modelcore.errors import DataError, listed
from cuelab.modelcore.patterns import Array, cue_table
from cuelab.modelcore.records import Record

if TYPE_CHECKING:
    from cuelab.modelcore.tasks.task import Task

RUN_KEYS = ["subject", "condition", "session"]
COLUMNS = [*RUN_KEYS, "trial", "outcome", "response"]
SIMULATED = "simulated"  # simulated runs have this condition, so that the label survives any export


@dataclass(frozen=True, eq=False, repr=False)
class Trials(Record):
    """A run is one subject in one condition and session. Run r is rows `bounds[r]` to `bounds[r + 1]`."""

    runs: pd.DataFrame
    bounds: Array
    trial: Array
    pattern: Array
    outcome: Array  # −1 where there was no feedback
    response: Array  # 0, 1 or a stated probability; NaN where there was no answer
    cue_names: tuple[str, ...]
    labels: tuple[str, str] = ("0", "1")
    name: str = "trials"
    credit: str = ""
    stops_at_criterion: bool = False  # a run that is shorter than the longest ended because the person had learned
    task: "Task | None" = None
    extras: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __len__(self) -> int:
        return len(self.pattern)

    @property
    def n_cues(self) -> int:
        return len(self.cue_names)

    @property
    def lengths(self) -> Array:
        return np.diff(self.bounds)

    @cached_property
    def run_of_row(self) -> Array:
        return np.repeat(np.arange(len(self.runs)), self.lengths)

    @cached_property
    def person_of_row(self) -> Array:
        """People are numbered from 0, in order of first appearance."""
        return self.groups(["subject"])[0][self.run_of_row]

    @cached_property
    def position(self) -> Array:
        """Each row's place in its run, from 0."""
        return np.arange(len(self)) - np.repeat(self.bounds[:-1], self.lengths)

    @cached_property
    def answered(self) -> Array:
        return ~np.isnan(self.response)

    @cached_property
    def stated(self) -> bool:
        """Whether the answers are probabilities in place of choices."""
        return bool(((self.response > 0) & (self.response < 1)).any())

    @cached_property
    def simulated(self) -> bool:
        return any(str(condition).startswith(SIMULATED) for condition in self.runs["condition"].unique())

    @cached_property
    def shown_cues(self) -> Array:
        """A row of cues for each pattern that occurs."""
        return cue_table(self.n_cues)[np.bincount(self.pattern, minlength=2**self.n_cues) > 0]

    @cached_property
    def accuracy(self) -> float:
        scored = self.answered & (self.outcome >= 0)
        return float(1 - np.abs(self.response - self.outcome)[scored].mean()) if scored.any() else np.nan

    @cached_property
    def sequences(self) -> Sequences:
        """The arrays that the engine reads. A model sees a stated probability as its likelier answer."""
        answer = np.where(self.answered & (self.response != 0.5), self.response > 0.5, -1)
        arrays = (self.bounds, self.pattern, self.outcome, answer, self.response, cue_table(self.n_cues))
        kinds = (np.int64, np.int16, np.int8, np.int8, float, float)
        return Sequences(*(np.require(array, kind, ["C", "W"]) for array, kind in zip(arrays, kinds, strict=True)))

    def rows_of(self, runs: Array) -> Array:
        return ranges(self.bounds[runs], self.bounds[runs + 1] - self.bounds[runs])

    def take(self, runs: Array | Sequence[int]) -> "Trials":
        """The runs at these places in `self.runs`."""
        runs = np.asarray(runs, np.int64)
        return self._cut(runs, self.lengths[runs])

    def first(self, count: int | Array) -> "Trials":
        """The first `count` trials of each run."""
        return self._cut(np.arange(len(self.runs)), np.minimum(self.lengths, count))

    def _cut(self, runs: Array, lengths: Array) -> "Trials":
        rows = ranges(self.bounds[runs], lengths)
        return replace(
            self,
            runs=self.runs.iloc[runs].reset_index(drop=True),
            bounds=np.concatenate([[0], np.cumsum(lengths)]),
            extras=self.extras.iloc[rows].reset_index(drop=True) if len(self.extras) else self.extras,
            **{name: getattr(self, name)[rows] for name in ("trial", "pattern", "outcome", "response")},
        )

    def select(self, subject: Any = None, condition: Any = None, session: Any = None) -> "Trials":
        """The runs that match. Each keyword takes one value or a list."""
        keep = np.ones(len(self.runs), bool)
        for key, wanted in zip(RUN_KEYS, (subject, condition, session), strict=True):
            if wanted is not None:
                present = self.runs[key].astype(str)
                values = [str(value) for value in (wanted if pd.api.types.is_list_like(wanted) else [wanted])]
                if missing := set(values) - set(present):
                    raise DataError(f"There is no {key} {listed(missing)}. Choose from: {listed(present.unique())}.")
                keep &= present.isin(values).to_numpy()
        if not keep.any():
            raise DataError("No run has that subject, condition and session together. See `data.runs`.")
        return self.take(np.flatnonzero(keep))

    def groups(self, keys: Sequence[str]) -> tuple[Array, pd.DataFrame]:
        """The group of each run, numbered in order of first appearance, and each group's keys."""
        if not keys:
            return np.zeros(len(self.runs), np.int64), pd.DataFrame(index=[0])
        numbers = self.runs.groupby(list(keys), sort=False).ngroup().to_numpy()
        return numbers, self.runs[list(keys)].drop_duplicates().reset_index(drop=True)

    def share_a_sequence(self, group: Array | None = None) -> bool:
        """Whether all runs, or all within each group, met the same patterns and outcomes in the same order."""
        group = np.zeros(len(self.runs), np.int64) if group is None else group
        leader = np.unique(group, return_index=True)[1][group]
        if (self.lengths != self.lengths[leader]).any():
            return False
        rows = self.rows_of(leader)
        return bool((self.pattern == self.pattern[rows]).all() and (self.outcome == self.outcome[rows]).all())

    def keys_of(self, rows: Array) -> pd.DataFrame:
        """Subject, condition, session and trial for these rows."""
        return self.runs.take(self.run_of_row[rows]).reset_index(drop=True).assign(trial=self.trial[rows])

    def to_frame(self) -> pd.DataFrame:
        frame = self.keys_of(np.arange(len(self)))
        for name, values in zip(self.cue_names, cue_table(self.n_cues).T, strict=True):
            frame[name] = values[self.pattern]
        complete = (self.outcome >= 0).all()
        frame["outcome"] = self.outcome.astype(int) if complete else np.where(self.outcome < 0, np.nan, self.outcome)
        frame["response"] = self.response.astype(int) if self.answered.all() and not self.stated else self.response
        return frame

    def labelled(self) -> pd.DataFrame:
        """As `to_frame()`, and with the categories' own names beside the 0s and 1s."""
        frame, names = self.to_frame(), dict(enumerate(self.labels))
        named = () if self.labels == ("0", "1") else ("outcome",) if self.stated else ("outcome", "response")
        return frame.assign(**{f"{column}_label": frame[column].map(names) for column in named})

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"trials": self.labelled()}

    @property
    def title(self) -> str:
        people = self.runs["subject"].nunique()
        who = "simulated learner" + "s" * (people != 1) if self.simulated else "person" if people == 1 else "people"
        runs = f"{len(self.runs):,} runs, " if len(self.runs) != people else ""
        return f"{self.name}: {people:,} {who}, {runs}{len(self):,} trials, {self.n_cues} cues"

    @property
    def report(self) -> str:
        """What `read` inferred, and what it left out."""
        return "\n".join(self.settings.get("report", ()))

    @property
    def note(self) -> str:
        return self.report or self.credit

    def _preview(self) -> pd.DataFrame:
        return self.take([0]).to_frame().head(8)


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for each pair, end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def need_trials(data: Any, answers: bool = False) -> Trials:
    """`data` as trials. A task stands for its own sequence, with no answers."""
    data = data.sequence() if hasattr(data, "sequence") else data
    if not isinstance(data, Trials):
        raise TypeError(f"Expected trials, not {type(data).__name__}. Pass a table or file through cuelab.read first.")
    if answers and not data.answered.any():
        raise DataError(
            "These trials have no answers. Name the response column in cuelab.read, or make some with cuelab.simulate."
        )
    return data
