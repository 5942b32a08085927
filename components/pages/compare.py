"""Which model, and could this design tell?"""

from collections.abc import Callable
from functools import partial
from typing import Any

from cuelab.components import view
from cuelab.components.markup import paragraph
from cuelab.components.pages.analyses import ANALYSES, Request
from cuelab.components.pages.page import Page
from cuelab.components.pages.study import EXAMPLE, Study
from cuelab.components.results import Shown, result_cards
from cuelab.components.runner import Runner
from cuelab.components.widgets.layout import box, button, card, html, on_change, row, select, whole_number
from cuelab.components.widgets.status import Status
from cuelab.modelcore.inference.compare import Comparison
from cuelab.modelcore.tasks.catalogue import TASKS, named_task


class ComparePage(Page):
    def __init__(self, status: Status, study: Study) -> None:
        super().__init__(status)
        self._study, self._worker = study, Runner(status, cancellable=True)
        self._kept: dict[tuple[Any, ...], list[Shown]] = {}
        self._shown: list[Shown] | None = None
        self._run_when_loaded = False
        self.analysis = select("Analysis", {each.title: name for name, each in ANALYSES.items()})
        self.task = select("Planned task", {title: name for name, title in TASKS.items()}, value="weather")
        self.trials, self.people = whole_number("Trials", 200, 8, 2000, step=8), whole_number("People", 30, 1, 400)
        own = view.remembered(analysis=self.analysis, planned=self.task, planned_trials=self.trials, people=self.people)
        self.controls = study.controls | own
        self._about, self._notice, self._results = html(), html(), box()
        self._run = button("Run", self.run, primary=True)
        self._example = button("Try it on simulated learners", self._try_example)
        self._data, self._plan = (
            card(row(study.source, study.condition, study.who)),
            card(row(self.task, self.trials, self.people)),
        )
        self._picker = box(study.picker)
        self.sidebar, self.plots = [self.analysis, self._about, self._run, self._picker], {}
        self.body = [self._data, self._plan, self._notice, self._example, self._results]
        on_change([self.analysis, self.task, self.trials, self.people], self.refresh)

    def _key(self) -> tuple[Any, ...]:
        selection = self._study.selection
        inputs = {
            "data": (selection.whole, selection.runs.tobytes()),
            "models": tuple(self._study.picker.chosen),
            "plan": (self.task.value, self.trials.value, self.people.value),
        }
        return (self.analysis.value, *(inputs[need] for need in ANALYSES[self.analysis.value].needs))

    @property
    def results(self) -> list[Any]:
        """The results of the analysis that the controls now describe, if it has been run."""
        return [shown.result for shown in self._kept.get(self._key(), [])]

    def code(self) -> list[str]:
        analysis = ANALYSES[self.analysis.value]
        given = {
            "data": self._study.code(),
            "models": [f"models = {self._study.picker.chosen!r}"],
            "plan": [
                f"task = cuelab.tasks.named({self.task.value!r}, trials={self.trials.value})",
                f"people = {self.people.value}",
            ],
        }
        lines = [line for need in analysis.needs for line in given[need]]
        return [] if self._run.disabled else [*lines, f"result = {analysis.code}", "table = result.to_frame()"]

    def job(self) -> Callable[[], Any]:
        analysis, shown = ANALYSES[self.analysis.value], self._kept.get(self._key())
        no_answers = "data" in analysis.needs and self._study.selection.trials is None
        if self._run_when_loaded and not no_answers:
            self._run_when_loaded = False
            self.run()
        self._about.object = paragraph(analysis.about, "note")
        for part, need in ((self._data, "data"), (self._plan, "plan"), (self._picker, "models")):
            part.visible = need in analysis.needs
        self._run.disabled = self._example.visible = no_answers
        notice = "A published curve has no single answers. Pick a data set." if no_answers else "Press Run to start."
        self._notice.param.update(object=paragraph(notice, "notice"), visible=not shown)
        return lambda: shown

    def show(self, shown: Any) -> None:
        if shown is not self._shown:
            self._shown, self._results.objects = shown, result_cards(shown or [])

    def _try_example(self) -> None:
        self._run_when_loaded, self._study.source.value = True, EXAMPLE

    def run(self) -> None:
        study, analysis, key = self._study, ANALYSES[self.analysis.value], self._key()
        selection, models, fits = study.selection, study.picker.chosen, study.fits_to("run")
        task, trials, people = self.task.value, self.trials.value, self.people.value

        def job() -> list[Shown]:
            request = Request(models, selection.trials, fits, named_task(task, trials=trials), people)  # type: ignore[arg-type]
            return [Shown.of(result) for result in analysis.run(request)]

        self._worker.submit(job, partial(self._keep, key, selection), analysis.title, interrupt=True)

    def _keep(self, key: tuple[Any, ...], selection: Any, shown: list[Shown]) -> None:
        self._kept = dict([*self._kept.items()][-11:]) | {key: shown}
        if isinstance(shown[0].result, Comparison):
            for fit in shown[0].result.fits.values():
                self._study.keep(selection, "run", fit)
        self.refresh()
