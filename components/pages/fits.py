"""Fitted curves over what people did, with the parameters."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from cuelab.components.markup import paragraph
from cuelab.components.pages.page import Page, keywords, offer_models
from cuelab.components.pages.study import Selection, Study
from cuelab.components.pages.tuner import Tuner
from cuelab.components.plots.curves import overlay
from cuelab.components.plots.plot import Plot
from cuelab.components.results import Table
from cuelab.components.widgets.download import Download
from cuelab.components.widgets.layout import card, fold, html, row
from cuelab.components.widgets.status import Status
from cuelab.datasets.export import table_bytes
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.records import Record


def toolbar(study: Study, *more: Any) -> Any:
    return card(row(study.source, study.condition, study.who, *more, study.target, study.fit_button))


class StudyPage(Page):
    def __init__(self, status: Status, study: Study, tuner: Tuner) -> None:
        super().__init__(status)
        self.study, self.tuner, self.sidebar = study, tuner, tuner.sidebar
        self.controls = study.controls | tuner.controls

    def offer_choices(self) -> None:
        offer_models(self.tuner.model, self.study.picker.chosen)

    def refresh(self) -> None:
        if self.study.selection.trials is None and not self.study.fitting:
            self.study.fit()  # a published curve is quick, and the page should not open empty
        super().refresh()

    @property
    def results(self) -> list[Record]:
        return list(self.tuner.fits().values())

    def code(self) -> list[str]:
        name = self.tuner.model.value
        lines = [*self.study.code(), f"fit = {self.study.fit_code(repr(name))}"]
        return lines + [f"fit = fit.moved_to({keywords(self.tuner.moved)[2:]})"] * bool(self.tuner.moved)


class FitPage(StudyPage):
    def __init__(self, status: Status, study: Study, tuner: Tuner) -> None:
        super().__init__(status, study, tuner)
        self.plots = {"overlay": Plot(height=290)}
        self._notice = html(paragraph("Press Fit to draw each model's best curve over these answers.", "notice"))
        self._summary, self._rows = Table(), Table()
        self._each = fold("Each person's parameters", lambda: [self._rows])
        self._trials = Download(self._offer_trials, [("Each trial's prediction as CSV", "csv"), ("as Excel", "xlsx")])
        self.body = [toolbar(study), self.plots["overlay"], card(self._notice, self._summary, self._each, self._trials)]

    def job(self) -> Callable[[], Any]:
        fits, best = self.tuner.fits(), self.study.fits
        selection, focus = self.study.selection, self.tuner.model.value

        def work() -> tuple[Any, ...]:
            chart = overlay(selection.curve, list(fits.values()), focus=focus, title=selection.title)
            table = pd.DataFrame([_row(selection, fit, best[name]) for name, fit in fits.items()])
            frames = {name: fit.to_frame() for name, fit in fits.items()}
            return chart, table.loc[:, (table != "").any()], frames, frames.get(focus)

        return work

    def show(self, result: Any) -> None:
        self.plots["overlay"].chart, summary, frames, own = result
        runs = max(map(len, frames.values()), default=0)
        note = f"Medians of {runs:,} runs, with the middle half in brackets. " * (runs > 1)
        note += "Each person's parameters show why a run is flagged. " * (runs > 1 and "Notes" in summary)
        note += "More free parameters can fit better and yet predict worse: Compare tests that."
        everything = pd.concat(frames.values()) if frames else None
        self._summary.show("Fitted parameters", summary if frames else None, note, saved=everything)
        self._rows.show("Each run", own)
        self._notice.visible, self._each.visible = not frames, own is not None and runs > 1
        self._trials.visible = own is not None and self.study.selection.trials is not None

    def _offer_trials(self, ending: str) -> tuple[str, Callable[[], bytes]]:
        fit = self.tuner.fits()[self.tuner.model.value]
        return f"{fit.model.name} trials", lambda: table_bytes("trials", fit.by_trial(), ending)

    def code(self) -> list[str]:
        others = [name for name in self.study.picker.chosen if name != self.tuner.model.value]
        return [
            *super().code(),
            f"others = [{self.study.fit_code('name')} for name in {others!r}]",
            "table = fit.to_frame()",
        ]


def _row(selection: Selection, fit: Fit, best: Fit) -> dict[str, str]:
    def spread(values: pd.Series) -> str:
        low, middle, high = values.quantile([0.25, 0.5, 0.75])
        return f"{middle:.3g}" + (f" ({low:.2g}–{high:.2g})" if low < high else "")

    declared = fit.model.parameters
    values = [f"{declared[name].symbol or name} {spread(column)}" for name, column in fit.estimates.items()]
    likelihood, at_best = (np.nansum(each.scores["log_likelihood"]) for each in (fit, best))
    miss = np.sqrt(np.mean((selection.curve.expected(fit.predict()) - selection.curve.accuracy) ** 2))
    flagged = [flag for flag in fit.flags if flag]
    return {
        "Model": fit.model.title,
        "Parameters": ",  ".join(values) or "none",
        "Free parameters": str(fit.objective.space.degrees_of_freedom),
        "Log likelihood": ""
        if np.isnan(fit.scores["log_likelihood"]).all()
        else f"{likelihood:,.1f}" + (f" ({likelihood - at_best:+,.1f})" if fit.moved else ""),
        "Curve RMSD": f"{miss:.3f}",
        "Notes": "" if not flagged else flagged[0] if fit.moved or len(fit.rows) == 1 else f"{len(flagged)} flagged",
    }
