"""A result in, a figure out."""

from functools import partial
from typing import Any

from cuelab.components.plots import comparison, curves, information, inside, papers, uncertainty
from cuelab.components.plots.chart import Chart
from cuelab.modelcore.analysis.curves import Curve
from cuelab.modelcore.analysis.information import Traces
from cuelab.modelcore.errors import check_choice
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.inference.compare import Comparison
from cuelab.modelcore.inference.groups import Groups
from cuelab.modelcore.inference.leaderboard import Leaderboard
from cuelab.modelcore.inference.posterior import Posterior
from cuelab.modelcore.inference.profiles import Intervals, Surface
from cuelab.modelcore.inference.recovery import Recovery
from cuelab.modelcore.inference.validation import Validation
from cuelab.modelcore.papers.analysis import Analysis
from cuelab.modelcore.tasks.task import Task
from cuelab.modelcore.teaching.study import TeachingStudy
from cuelab.modelcore.trials import Trials

# The charts of each kind of result. The first is its default.
CHARTS: dict[type, dict[str, Any]] = {
    Task: {"curves": curves.model_curves},
    Trials: {"curve": lambda data, **options: curves.overlay(Curve(data), **options)},
    Curve: {"curve": curves.overlay},
    Fit: {
        "curve": lambda fit: curves.overlay(fit.objective.curve or Curve(fit.data), [fit]),
        "state": inside.fitted_state_chart,
    },
    Traces: {"traces": information.traces_chart, "heat": information.heat_chart},
    Intervals: {"intervals": uncertainty.intervals_chart},
    Posterior: {"intervals": uncertainty.intervals_chart},
    Surface: {"surface": uncertainty.surface_chart},
    Groups: {"groups": uncertainty.groups_chart},
    Comparison: {"ranking": comparison.ranking_chart, "frequencies": comparison.frequency_chart},
    Validation: {"curves": comparison.validation_chart},
    **papers.CHARTS,
    TeachingStudy: {"curves": inside.teaching_chart, "gains": inside.gains_chart},
    Leaderboard: {"ranking": comparison.leaderboard_chart},
    Recovery: {
        "confusion": comparison.confusion_chart,
        "inverse": partial(comparison.confusion_chart, inverse=True),
        "parameters": comparison.recovered_chart,
    },
}


def _kinds(result: Any) -> dict[str, Any]:
    return next((charts for record, charts in CHARTS.items() if isinstance(result, record)), {})


def chart_of(result: Any, kind: str | None = None, **options: Any) -> Chart:
    charts = _kinds(result)
    if not charts:
        raise ValueError("This result has no plot. See its to_frame().")
    check_choice("kind of plot", kind or next(iter(charts)), charts)
    return charts[kind or next(iter(charts))](result, **options)


def charts_of(result: Any) -> list[Chart]:
    """Every chart that a page or a report shows of a result."""
    if isinstance(result, Recovery):
        return comparison.recovery_charts(result)
    if isinstance(result, Fit):
        return [chart_of(result)]
    if isinstance(result, Leaderboard):
        return [chart_of(result, data=name) for name in result.comparisons]
    if isinstance(result, Intervals | Posterior | Groups):
        return [chart_of(result, parameter=name) for name in result.fit.objective.space.ranges()]
    if isinstance(result, Analysis):  # each chart draws the table of its name
        return [chart(result) for name, chart in _kinds(result).items() if len(result.frames[name])]
    return [chart(result) for chart in _kinds(result).values()]


def plot_result(result: Any, kind: str | None = None, **options: Any) -> Any:
    from cuelab.components.plots.plot import Plot  # files and reports need no Panel, which is slow to import

    return Plot(chart_of(result, kind, **options))
