"""A delta rule on 40 simulated people × 480 trials: `cuelab.fit` against the fastest route through cpm-toolbox.

cpm-toolbox is under the AGPL, so it lives in an environment of its own, in the user's cache, and runs as a program.
"""

import json
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
import pandas as pd
import platformdirs

import cuelab
from benchmarks.racing import REPEATS, cohorts, race

MODEL, VERSION = "gluck_bower", "0.26.0"


def toolbox_python():
    folder = platformdirs.user_cache_path("cuelab", appauthor=False) / f"cpm-toolbox-{VERSION}"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    python = venv.EnvBuilder().ensure_directories(folder).env_exec_cmd
    subprocess.run([python, "-m", "pip", "install", "--quiet", f"cpm-toolbox[numba]=={VERSION}"], check=True)
    return python


def against_the_toolbox(data):
    cues = list(data.cue_names)
    people = [
        {
            "cues": own[cues].to_numpy().tolist(),
            "outcomes": own["outcome"].tolist(),
            "observed": own["response"].tolist(),
        }
        for _, own in data.to_frame().groupby("subject", sort=False)
    ]
    ranges = cuelab.fit(MODEL, data).objective.space.ranges()
    job = {"people": people, "log_ranges": {name: np.log(ends).tolist() for name, ends in ranges.items()}}
    command = [toolbox_python(), "-I", Path(__file__).with_name("toolbox_fit.py")]
    for starts in (1, 5):
        given = json.dumps(job | {"starts": starts, "repeats": REPEATS})
        printed = subprocess.run(command, input=given, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
        yield {"starts": starts} | race(MODEL, data, *json.loads(printed))


def run():
    groups = cohorts(MODEL, learning_rate=0.05, theta=2)
    return pd.DataFrame([{"order": order} | row for order, data in groups.items() for row in against_the_toolbox(data)])
