"""Reading trials from a tidy table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cuelab.modelcore.errors import DataError, listed
from cuelab.modelcore.patterns import Array, check_cue_count, pattern_numbers
from cuelab.modelcore.trials import COLUMNS, Trials

DEFAULT_KEYS = {"subject": 1, "condition": "all", "session": 1}


def read(source: pd.DataFrame | str | Path, *, cues: Sequence[str] | None = None) -> Trials:
    """Trials from a tidy table: a row per trial, with 0/1 cues and an `outcome`."""
    name = "table" if isinstance(source, pd.DataFrame) else Path(source).name
    table = source if isinstance(source, pd.DataFrame) else pd.read_csv(source)
    table = table.reset_index(drop=True)
    if "outcome" not in table:
        raise DataError(f"{name} has no column 'outcome'. Its columns are: {listed(table.columns)}.")
    if table.empty:
        raise DataError(f"{name} has a header but no trials.")
    cues = [column for column in table.columns if column not in COLUMNS] if cues is None else list(cues)
    check_cue_count(len(cues))
    keys = pd.DataFrame({key: table.get(key, default) for key, default in DEFAULT_KEYS.items()}, index=table.index)
    run = keys.groupby(list(DEFAULT_KEYS), sort=False).ngroup().to_numpy()
    trial = (table["trial"] if "trial" in table else table.groupby(run).cumcount() + 1).to_numpy()
    order = np.lexsort((trial, run))
    if len(twice := np.flatnonzero((np.diff(run[order]) == 0) & (np.diff(trial[order]) == 0))):
        row = order[twice[0]]
        raise DataError(f"{name}: subject {keys['subject'][row]} has trial {trial[row]} twice.")

    def binary(column: str, may_be_empty: bool) -> Array:
        values = table[column]
        wrong = ~(values.isin([0, 1]) | (values.isna() & may_be_empty))
        if wrong.any():
            raise DataError(f"{name}, row {wrong.idxmax() + 2}: {column!r} must be 0 or 1.")
        return values.to_numpy(float, na_value=np.nan)[order]

    return Trials(
        runs=keys.drop_duplicates().reset_index(drop=True),
        bounds=np.concatenate([[0], np.cumsum(np.bincount(run))]),
        trial=trial[order],
        pattern=pattern_numbers(np.array([binary(cue, False) for cue in cues]).reshape(len(cues), len(table)).T),
        outcome=np.nan_to_num(binary("outcome", True), nan=-1).astype(np.int8),
        response=binary("response", True) if "response" in table else np.full(len(table), np.nan),
        cue_names=tuple(cues),
        name=name,
    )
