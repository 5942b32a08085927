"""Every verb, for every model, as people, trials and cues grow: the wait, and the most memory that it adds."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import pandas as pd

import cuelab
from benchmarks.serving import served
from tests.browsing import Visitor

USUAL = {"people": 10, "trials": 200, "cues": 4}
AXES = {"people": (1, 100), "trials": (64, 2000), "cues": (0, 10)}
LARGEST = {"people": 10_000, "trials": 10_000}  # for one model only
VERBS = {
    "simulate": lambda model, data: cuelab.simulate(model, data),
    "predict": lambda model, data: cuelab.predict(model, data),
    "forecast": lambda model, data: cuelab.forecast(model, data),
    "fit": lambda model, data: cuelab.fit(model, data).to_frame(),
    "compare": lambda model, data: cuelab.compare(model, data, fits=False).to_frame(),
    "teach": lambda model, data: cuelab.teach(model, data.take([0]), data.task),
}
ONCE = {  # these take no model, or scale as those above do
    "information": lambda model, data: cuelab.information(data, order=min(2, data.n_cues) or None),
    "read": lambda model, data: cuelab.read(data.to_frame()),
    "intervals": lambda model, data: cuelab.fit(model, data).intervals(),
    "posterior": lambda model, data: cuelab.fit(model, data).posterior(),
    "recover": lambda model, data: cuelab.recover([model, "cmp"], data),
}


def trials_for(people, trials, cues):
    return cuelab.simulate("cmp", cuelab.tasks.diagnosis([[0.65] * cues, [0.4] * cues], trials=trials, seed=5), people)


def measure(job, memory=False):
    """Tracing memory slows the job, so the time comes from a run without it."""
    try:
        start = time.perf_counter()
        job()
        row = {"seconds": time.perf_counter() - start}
    except ValueError:
        return {}  # refused, as a model that needs cues is without any
    if memory:
        tracemalloc.start()
        job()
        row["peak_mb"] = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    return row


def library(models):
    sizes = [USUAL, *(USUAL | {axis: value} for axis, values in AXES.items() for value in values)]
    for model in models:
        verbs = VERBS | (ONCE if model == "alcove" else {})
        for verb in verbs.values():
            verb(model, trials_for(1, 24, 2))
        for size in sizes + [USUAL | {axis: value} for axis, value in LARGEST.items() if model == "alcove"]:
            data = trials_for(**size)
            for name, verb in (VERBS if size["people"] > 100 else verbs).items():
                found = measure(lambda verb=verb, model=model, data=data: verb(model, data), model == "alcove")
                yield {"through": "library", "verb": name, "model": model, **size, **found}


def command_and_page(file):
    for verb in (
        "read",
        "information",
        "simulate alcove",
        "predict alcove",
        "fit alcove",
        "forecast alcove",
        "compare alcove",
    ):
        line = [sys.executable, "-m", "cuelab", *verb.split(), file]
        yield {
            "through": "command",
            "verb": verb,
            **USUAL,
            **measure(lambda line=line: subprocess.run(line, check=True, capture_output=True)),
        }
    with served("app.py") as (page, address, _):
        page.goto(f"{address}?page=Data&models=alcove")
        visitor = Visitor(page)
        steps = {
            "read": (lambda: visitor.field("Files").set_input_files(file), "What cuelab read"),
            "open Fit": (lambda: visitor.press("Go on to Fit"), "Press Fit"),
            "fit": (lambda: visitor.press("Fit"), "Medians of"),
            "information": (lambda: visitor.press("Information"), "Inside ALCOVE"),
            "intervals": (lambda: visitor.press("Uncertainty"), "95% intervals"),
            "compare": (lambda: (visitor.press("Compare"), visitor.press("Run")), "Ranking"),
        }
        for name, (act, text) in steps.items():
            visitor.settle()
            yield {
                "through": "page",
                "verb": name,
                **USUAL,
                **measure(lambda act=act, text=text: (act(), page.get_by_text(text).first.wait_for())),
            }


def run(models=None):
    with tempfile.TemporaryDirectory() as folder:
        trials_for(**USUAL).save(file := Path(folder) / "trials.csv")
        return pd.DataFrame([*library(models or cuelab.models.names()), *command_and_page(file)])
