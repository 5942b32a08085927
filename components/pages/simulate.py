"""The first page: the same learners on two tasks, fitted curves over people, and what drives a model's answers."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from cuelab.components import view
from cuelab.components.pages.bench import Bench
from cuelab.components.pages.page import Page, offer_models
from cuelab.components.plots.chart import Chart
from cuelab.components.plots.curves import cohort_of, model_curves, overlay
from cuelab.components.plots.information import traces_chart
from cuelab.components.plots.plot import Plot
from cuelab.components.runner import Runner
from cuelab.components.widgets.layout import grid, on_change, select
from cuelab.components.widgets.status import Status
from cuelab.datasets.published import published_curve, published_curves
from cuelab.modelcore import models, work
from cuelab.modelcore.analysis.information import Traces, traces
from cuelab.modelcore.contract import Model
from cuelab.modelcore.fitting.fit import fit
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.tasks.task import Task

HEIGHT = 268


@cache
def published_fit(curve: str, model: Model) -> Fit:
    return fit(model, published_curve(curve))


@lru_cache(maxsize=16)
def coin_flip_levels(task: Task) -> tuple[float, float]:
    one = task.sequence()
    return traces(one, chances=one.outcome * 0 + 0.5).chance


def model_traces(task: Task, model: Model, parameters: dict[str, Any]) -> Traces:
    cohort = cohort_of(task)
    return traces(cohort.trials, chances=cohort.chances(model, **parameters))


@lru_cache(maxsize=32)
def _information(task: Task, model: Model, parameters: tuple[tuple[str, Any], ...]) -> Chart:
    note = "5% of coin flips pass each line."
    found, title = model_traces(task, model, dict(parameters)), "Which features drive the answers"
    return traces_chart(
        found, title=title, chance=coin_flip_levels(task), top=1, note=f"Simulated, {task.name.lower()}. {note}"
    )


class SimulatePage(Page):
    def __init__(self, status: Status, bench: Bench) -> None:
        super().__init__(status)
        self._bench, self._fitter, self._fitted = bench, Runner(status), ("", [""])
        self.traced = select("Model to trace", {}, css_classes=["compact"])
        offer_models(self.traced, bench.picker.chosen)
        on_change([self.traced], self.refresh)
        self.controls = view.remembered(traced=self.traced)
        self.plots = {name: Plot(height=HEIGHT) for name in ("diagnosis", "rule", "people")}
        self.plots["information"] = Plot(height=HEIGHT - 4, controls=[self.traced])
        self.sidebar, self.body = bench.sidebar, [grid(*self.plots.values())]

    def offer_choices(self) -> None:
        offer_models(self.traced, self._bench.picker.chosen)

    def job(self) -> Callable[[], Any]:
        bench = self._bench
        (diagnosis, second), traced = bench.tasks.both(), self.traced.value
        on_diagnosis, on_second = bench.shown(diagnosis), bench.shown(second)
        traced_parameters = tuple(bench.parameters(traced, second).items())
        self._fit_people(bench.tasks.second.value, bench.picker.chosen)
        return lambda: {
            "diagnosis": replace(model_curves(diagnosis, on_diagnosis), title="Diagnosis: uncertain cues that add up"),
            "rule": replace(model_curves(second, on_second), title=f"{second.name}: the same learners"),
            "information": _information(second, models.get(traced), traced_parameters),
        }

    def code(self) -> list[str]:
        tasks = self._bench.tasks
        return [
            *tasks.code(),
            f"models = {self._bench.changed(tasks.diagnosis())!r}",
            "first = cuelab.plots.model_curves(diagnosis, models)",
            f"models = {self._bench.changed(tasks.second_task())!r}",
            "second = cuelab.plots.model_curves(task, models)",
            "cuelab.plots.Plot(second)",
        ]

    def _fit_people(self, task: str, names: list[str]) -> None:
        curve = task if task in published_curves() else "two_bit"
        if (curve, names) == self._fitted:
            return
        self._fitted = curve, names
        title = f"People on the {published_curves()[curve].lower()}, and each model's best fit"
        if self.plots["people"].chart is None:
            self.show({"people": overlay(published_curve(curve), title=title)})

        def job() -> dict[str, Chart]:
            fits = work.in_turn(
                lambda name: published_fit(curve, models.get(name)), names, "Fitting the published curve"
            )
            return {"people": overlay(published_curve(curve), fits, title=title)}

        self._fitter.submit(job, self.show, "Fitting the published curve", interrupt=True)
