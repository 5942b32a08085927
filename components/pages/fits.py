"""Fitted curves over what people did, with the parameters."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from cuelab.components.markup import paragraph, table_markup
from cuelab.components.pages.page import Page
from cuelab.components.pages.study import Selection, Study
from cuelab.components.pages.tuner import Tuner
from cuelab.components.plots.curves import overlay
from cuelab.components.plots.plot import Plot
from cuelab.components.widgets.layout import card, fold, html, row
from cuelab.components.widgets.status import Status
from cuelab.modelcore.fitting.result import Fit


def toolbar(study: Study, *more: Any) -> Any:
    return card(row(study.source, study.condition, study.who, *more, study.target, study.fit_button))


class StudyPage(Page):
    def __init__(self, status: Status, study: Study, tuner: Tuner) -> None:
        super().__init__(status)
        self.study, self.tuner, self.sidebar = study, tuner, tuner.sidebar

    def refresh(self) -> None:
        if self.study.selection.trials is None and not self.study.fitting:
            self.study.fit()  # a published curve is quick, and the page should not open empty
        super().refresh()


class FitPage(StudyPage):
    def __init__(self, status: Status, study: Study, tuner: Tuner) -> None:
        super().__init__(status, study, tuner)
        self.plots = {"overlay": Plot(height=290)}
        self._summary, self._rows = html(), html()
        self._each = fold("Each person's parameters", lambda: [self._rows])
        self.body = [toolbar(study), self.plots["overlay"], card(self._summary, self._each)]

    def job(self) -> Callable[[], Any]:
        fits, best = self.tuner.fits(), self.study.fits
        selection, focus = self.study.selection, self.tuner.model.value

        def work() -> tuple[Any, str, str]:
            chart = overlay(selection.curve, list(fits.values()), focus=focus, title=selection.title)
            each = fits[focus].to_frame() if focus in fits and len(fits[focus].rows) > 1 else None
            return chart, _summary(selection, fits, best), "" if each is None else table_markup(each)

        return work

    def show(self, result: Any) -> None:
        self.plots["overlay"].chart, self._summary.object, self._rows.object = result
        self._each.visible = bool(self._rows.object)


def _summary(selection: Selection, fits: dict[str, Fit], best: dict[str, Fit]) -> str:
    if not fits:
        return paragraph("Press Fit to draw each model's best curve over these answers.", "notice")
    table = pd.DataFrame([_row(selection, fit, best[name]) for name, fit in fits.items()])
    table = table.loc[:, (table != "").any()]
    first = next(iter(fits.values()))
    many = f"Medians of {len(first.rows):,} runs, with the middle half in brackets. " if len(first.rows) > 1 else ""
    caution = "A model with more free values fits better whether or not it predicts better."
    return f"<h2>Fitted parameters</h2>{table_markup(table)}{paragraph(many + caution, 'note')}"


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
        "Free": str(fit.objective.space.degrees_of_freedom),
        "Log likelihood": ""
        if np.isnan(fit.scores["log_likelihood"]).all()
        else f"{likelihood:,.1f}" + (f" ({likelihood - at_best:+,.1f})" if fit.moved else ""),
        "Curve RMSD": f"{miss:.3f}",
        "Notes": "" if not flagged else flagged[0] if fit.moved or len(fit.rows) == 1 else f"{len(flagged)} flagged",
    }
