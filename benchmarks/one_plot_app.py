"""The baseline for the first page: Panel with one plot."""

import panel as pn
from bokeh.plotting import figure

plot = figure()
plot.line([1, 2, 3], [1, 3, 2])
pn.pane.Bokeh(plot).servable()
