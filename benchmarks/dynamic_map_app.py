"""The baseline page: the same curves and bands as the first screen, as a Curve and an Area for each model."""

import holoviews as hv
import panel as pn

import cuelab
from cuelab.plots import Line, model_curves

PAPERS = pn.state.session_args["models"][0].decode().split(",")

hv.extension("bokeh")
hv.renderer("bokeh").webgl = False  # slow without a GPU
sliders = {
    name: pn.widgets.FloatSlider(label=name, start=0, end=10, step=0.001, value=value)
    for name, value in {"learning_rate": 0.2, "c": 2, "ratio": 0.04, "base_rate": 0.25}.items()
}
MOVES = {"learning_rate": ("flmp", "cmp", "exemplar", "alcove"), "c": ("alcove",), "ratio": ("mixture",)}
tasks = {}  # kept, so that this page too computes only the models that moved


def curves(rule, base_rate=None, **values):
    if base_rate not in tasks:
        tasks[base_rate] = cuelab.tasks.rule() if rule else cuelab.tasks.diagnosis(base_rate=base_rate)
    models = {name: {key: values[key] for key in MOVES if name in MOVES[key]} for name in PAPERS}
    lines = [line for line in model_curves(tasks[base_rate], models).of_kind(Line) if line.band]
    areas = [hv.Area((line.x, *line.band), vdims=["y", "y2"]).opts(color=line.colour, alpha=0.1) for line in lines]
    return hv.Overlay(areas + [hv.Curve((line.x, line.y)).opts(color=line.colour) for line in lines])


def live(rule, names):
    dynamic = hv.DynamicMap(pn.bind(curves, rule, **{name: sliders[name] for name in names}))
    return pn.pane.HoloViews(dynamic.opts(width=490, height=268), linked_axes=False)


pn.Row(pn.Column(*sliders.values()), live(False, sliders), live(True, MOVES)).servable()
