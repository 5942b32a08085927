"""From slider to painted, with thirteen models on: the first screen against a `DynamicMap` of the same curves."""

import numpy as np
import pandas as pd

from benchmarks.comparing import PAPERS
from benchmarks.serving import served
from tests.browsing import Visitor

MOVES = 25
SLIDERS = {
    "learning_rate": ("Learning rate λ", 0.05, 2.0),
    "c": ("Similarity c", 0.5, 5.0),
    "ratio": ("Mixture step η/β", 0.005, 0.1),
    "base_rate": ("Base rate", 0.1, 0.9),
}

# Milliseconds from setting the slider until the frame after the last plot was painted
MOVE = """async ([title, value]) => {
  const painted = [], start = performance.now();
  const plots = [...Bokeh.index.all_views()].filter((view) => view.model.renderers && view._actual_paint);
  for (const view of plots) {
    view._actual_paint = function () {
      Object.getPrototypeOf(this)._actual_paint.call(this);
      const slot = painted.push(Infinity) - 1;
      setTimeout(() => (painted[slot] = performance.now()));
    };
  }
  [...Bokeh.documents[0].all_models].find((model) => model.title === title && "value" in model).value = value;
  const quiet = () => painted.length && performance.now() - Math.max(...painted) > 450;
  while (!quiet()) await new Promise((go) => setTimeout(go, 50));
  return Math.max(...painted) - start;
}"""


def measure(app):
    results = {}
    with served(app) as (page, address, server):
        page.goto(f"{address}?models={','.join(PAPERS)}")
        page.locator("canvas").first.wait_for()
        Visitor(page).settle()
        for name, (title, low, high) in SLIDERS.items():
            values = np.random.default_rng(0).uniform(low, high, MOVES + 2)  # all new, so no cache can answer
            moves = [[title if app == "app.py" else name, value] for value in values]
            for move in moves[:2]:
                page.evaluate(MOVE, move)
            before = sum(server.cpu_times()[:2])
            times = [page.evaluate(MOVE, move) for move in moves[2:]]
            results[name] = np.median(times), 1000 * (sum(server.cpu_times()[:2]) - before) / MOVES
    return pd.DataFrame(results, index=["ms", "cpu_ms"]).T


def run():
    ours, baseline = measure("app.py"), measure("benchmarks/dynamic_map_app.py")
    table = pd.concat([ours, baseline.add_prefix("baseline_"), (ours / baseline).add_prefix("ratio_")], axis=1)
    return table.rename_axis("slider").reset_index()
