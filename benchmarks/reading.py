"""`cuelab.read` against `pandas.read_csv` on the same file of simulated trials."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import cuelab
from benchmarks.timing import seconds


def run():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for people in (500, 5000, 10_000):
            tidy = (
                cuelab.simulate("alcove", cuelab.tasks.weather(), people)
                .to_frame()
                .drop(columns=["condition", "session"])
            )
            words = {name: np.array(["Rain", "Sun"])[tidy[name]] for name in ("outcome", "response")}
            timed = tidy.assign(**words, rt=np.random.default_rng(0).random(len(tidy)).round(4))
            for form, frame in {"tidy": tidy, "words and times": timed, "shuffled": tidy.sample(frac=1)}.items():
                frame.to_csv(path := Path(folder) / "trials.csv", index=False)
                ours, baseline = (
                    seconds(lambda read=read, path=path: read(path), 5) for read in (cuelab.read, pd.read_csv)
                )
                rows.append((len(frame), form, ours, baseline, ours / baseline))
    return pd.DataFrame(rows, columns=["rows", "form", "seconds", "read_csv", "ratio"])
