"""A result in, a figure out."""

from typing import Any

from cuelab.components.plots import curves, information
from cuelab.components.plots.chart import Chart
from cuelab.components.plots.plot import Plot
from cuelab.modelcore.analysis.curves import Curve
from cuelab.modelcore.analysis.information import Traces
from cuelab.modelcore.errors import check_choice
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.tasks.task import Task
from cuelab.modelcore.trials import Trials

# The charts of each kind of result. The first is its default.
CHARTS: dict[type, dict[str, Any]] = {
    Task: {"curves": curves.model_curves},
    Trials: {"curve": lambda data, **options: curves.overlay(Curve(data), **options)},
    Curve: {"curve": curves.overlay},
    Fit: {"curve": lambda fit: curves.overlay(fit.objective.curve or Curve(fit.data), [fit])},
    Traces: {"traces": information.traces_chart, "heat": information.heat_chart},
}


def chart_of(result: Any, kind: str | None = None, **options: Any) -> Chart:
    charts = next(charts for record, charts in CHARTS.items() if isinstance(result, record))
    check_choice("kind of plot", kind or next(iter(charts)), charts)
    return charts[kind or next(iter(charts))](result, **options)


def plot_result(result: Any, kind: str | None = None, **options: Any) -> Plot:
    return Plot(chart_of(result, kind, **options))
