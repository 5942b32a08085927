"""Starting up and filling up: imports, the first page, two cores against one, and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from unittest import mock

import numpy as np
import pandas as pd

import cuelab
from benchmarks.serving import served
from benchmarks.timing import seconds
from tests.browsing import Visitor

DRAWN = """() => {
  const plots = [...(window.Bokeh?.index?.all_views() ?? [])].filter((view) => view.frame && view.model.renderers);
  const filled = (each) => (each.data_source.data.xs ?? each.data_source.data.x)?.length;
  return plots.length && plots.every((view) => view.model.renderers.some(filled) && view.has_finished());
}"""
MANY = """import cuelab
from benchmarks.timing import peak_memory
with peak_memory(found := {}):
    cuelab.fit("alcove", cuelab.simulate("alcove", cuelab.tasks.diagnosis().sequence(10_000))).to_frame()
print(found["peak_mb"])"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True).stdout


def first_page(app):
    waits = []
    with served(app) as (page, address, _):
        open_fully(page, address)
        for _ in range(7):
            page.goto("about:blank")
            start = time.perf_counter()
            page.goto(address, wait_until="commit")
            page.wait_for_function(DRAWN)
            waits.append(time.perf_counter() - start)
            page.wait_for_timeout(500)
    return np.median(waits)


def open_fully(page, address):
    page.goto(address)
    page.locator("canvas").first.wait_for()
    page.wait_for_timeout(1000)  # for any progress to show
    Visitor(page).settle()


def very_first_page():
    with (
        tempfile.TemporaryDirectory() as empty,
        mock.patch.dict(os.environ, NUMBA_CACHE_DIR=empty),
        served("app.py") as (page, address, _),
    ):
        start = time.perf_counter()
        open_fully(page, address)
        return time.perf_counter() - start


def run():
    people, bare = (
        cuelab.simulate("alcove", cuelab.tasks.diagnosis().sequence(1000)),
        seconds(lambda: python("-c", "import numba, pandas")),
    )
    rows = {
        "cuelab --help, s": (seconds(lambda: python("-m", "cuelab", "--help")), 0.3),
        "import cuelab against numba and pandas, s": (seconds(lambda: python("-c", "import cuelab")), bare),
        "the same, up to cuelab.fit, s": (seconds(lambda: python("-c", "from cuelab import fit")), bare),
        "first page against one plot, s": (first_page("app.py"), first_page("benchmarks/one_plot_app.py")),
        "the very first page, with nothing compiled, s": (very_first_page(), np.nan),
        "1,000 fits on two cores against one, s": [
            seconds(lambda n=n: cuelab.fit("alcove", people, workers=n), 2) for n in (2, 1)
        ],
        "10,000 people × 480 trials, peak MB": (float(python("-c", MANY)), 1000),
    }
    table = pd.DataFrame(rows, ["cuelab", "against"]).T
    return table.assign(ratio=table["cuelab"] / table["against"]).rename_axis("what").reset_index()
