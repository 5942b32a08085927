"""A `Chart` as HoloViews elements, for people who compose it with their own."""

from typing import Any

import numpy as np

from cuelab.components.palette import HEAT
from cuelab.components.plots.chart import Chart, Heat, Line, Points


def as_holoviews(chart: Chart) -> Any:
    import holoviews as hv
    import holoviews.plotting.bokeh

    x, y = hv.Dimension("x", label=chart.x.label or "x"), hv.Dimension("y", label=chart.y.label or "y")
    elements = []
    for mark in chart.marks:
        if isinstance(mark, Heat):
            (left, right), (low, high) = sorted(chart.x.limits), sorted(chart.y.limits)
            space = [np.geomspace if axis.log else np.linspace for axis in (chart.x, chart.y)]
            edges = space[0](left, right, mark.values.shape[1] + 1), space[1](low, high, mark.values.shape[0] + 1)
            elements.append(
                hv.QuadMesh((*edges, mark.values), [x, y]).opts(cmap=list(HEAT), clim=mark.limits, colorbar=True)
            )
        elif isinstance(mark, Line | Points):
            if isinstance(mark, Line) and mark.band is not None:
                elements.append(hv.Area((mark.x, *mark.band), x, [y, "high"]).opts(color=mark.colour, alpha=0.15))
            kind, label = (
                hv.Curve if isinstance(mark, Line) else hv.Scatter,
                mark.name if mark.key is None else mark.key,
            )
            elements.append(kind((np.asarray(mark.x), np.asarray(mark.y)), x, y, label=label).opts(color=mark.colour))
    options: dict[str, Any] = {"invert_yaxis": chart.y.limits[0] > chart.y.limits[1]}
    for name, axis in (("x", chart.x), ("y", chart.y)):
        options |= {f"{name}lim": tuple(sorted(axis.limits)), f"log{name}": axis.log}
        options |= {f"{name}ticks": list(axis.ticks.items())} if axis.ticks else {}
    return hv.Overlay(elements, label=chart.title).opts(width=640, shared_axes=False, **options)
