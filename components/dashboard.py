"""The dashboard: its pages, and the state that they share."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import panel as pn

from cuelab.components import view
from cuelab.components.notebook import prepare_notebook
from cuelab.components.pages.bench import Bench
from cuelab.components.pages.compare import ComparePage
from cuelab.components.pages.data import DataPage
from cuelab.components.pages.exports import Exports
from cuelab.components.pages.fits import FitPage
from cuelab.components.pages.information import InformationPage
from cuelab.components.pages.inside import InsidePage
from cuelab.components.pages.page import Page
from cuelab.components.pages.simulate import SimulatePage
from cuelab.components.pages.study import Study
from cuelab.components.pages.tuner import Tuner
from cuelab.components.pages.uncertainty import UncertaintyPage
from cuelab.components.plots.plot import Plot
from cuelab.components.widgets.choices import ModelPicker, Tabs
from cuelab.components.widgets.layout import box, html, on_change
from cuelab.components.widgets.slider import Slider
from cuelab.components.widgets.status import Status
from cuelab.datasets.saved import SavedAnalysis, packed
from cuelab.modelcore.errors import check_choice
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.trials import Trials, need_trials

PAGES: dict[str, Callable[["Dashboard"], Page]] = {
    "Simulate": lambda app: SimulatePage(app.status, app.bench),
    "Look inside": lambda app: InsidePage(app.status, app.bench),
    "Data": lambda app: DataPage(app.status, app.study, app.reopen, lambda: app.tabs.param.update(value="Fit")),
    "Fit": lambda app: FitPage(app.status, app.study, app.tuner),
    "Information": lambda app: InformationPage(app.status, app.study, app.tuner),
    "Uncertainty": lambda app: UncertaintyPage(app.status, app.study, app.tuner),
    "Compare": lambda app: ComparePage(app.status, app.study),
}


class Dashboard(pn.viewable.Viewer):
    """Each page is built when it is first opened, and only pages on show are kept up to date."""

    status: Status
    tabs: Tabs

    def __init__(self, data: Trials | None = None) -> None:
        super().__init__()
        self._data = data
        self._pages: dict[str, Page] = {}
        self._lent: set[str] = set()  # pages whose plots a notebook shows on their own
        self.status, self.picker = Status(), ModelPicker.showing()
        self.tabs = Tabs(options=list(PAGES), value="Simulate" if data is None else "Fit")
        self._side, self._main = box(kind="side"), box(kind="main")
        self._body = box(self._side, self._main, kind="body")
        name = html("<h1>cuelab</h1>").clone(sizing_mode=None)
        self._layout = box(box(name, self.tabs, kind="header"), self._body, self.status, kind="app")
        self._exports = Exports(lambda: self.page(self.tabs.value), self._analysis_file)
        on_change([self.tabs], self._open)
        self._open()

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.picker, self._refresh)

    @cached_property
    def study(self) -> Study:
        return Study(self.status, self.picker, self._refresh, self._data)

    @cached_property
    def tuner(self) -> Tuner:
        return Tuner(self.study, self._refresh)

    def page(self, name: str) -> Page:
        check_choice("page", name, PAGES)
        if name not in self._pages:
            self._pages[name] = PAGES[name](self)
            self._pages[name].refreshed = self._exports.refresh
        return self._pages[name]

    def _open(self) -> None:
        page = self.page(self.tabs.value)
        page.refresh()
        with pn.io.hold():
            if self._side.objects != page.sidebar:
                self._side.objects = page.sidebar
            self._side.visible = bool(page.sidebar)
            self._body.css_classes = ["body"] if page.sidebar else ["body", "single"]
            self._main.objects = [*page.body, self._exports.card]

    def _refresh(self) -> None:
        for name in {self.tabs.value, *self._lent} & set(self._pages):
            self._pages[name].refresh()

    def _study_controls(self) -> dict[str, Any]:
        """In the order in which they must be set, since each changes what the next offers."""
        study = self.study
        shown = {"models": self.picker, "condition": study.condition, "who": study.who, "target": study.target}
        return shown | {"tuned": self.tuner.model, "page": self.tabs}

    def _analysis_file(self) -> Callable[[], bytes]:
        settings = {name: view.text_of(control) for name, control in self._study_controls().items()}
        return partial(packed, *self.study.everything(), {"dashboard": settings, "moved": self.tuner.moved})

    def reopen(self, analysis: SavedAnalysis) -> None:
        """Show a saved analysis whose trials the study has adopted."""
        self.study.take_fits(analysis.fits)
        first = {"models": ",".join(dict.fromkeys(fit.model.name for fit in analysis.fits))} if analysis.fits else {}
        try:
            settings = {"page": "Fit", **first, **analysis.settings.get("dashboard", {})}
            for name, control in self._study_controls().items():
                self.tuner.fits()  # brings its menu up to date
                if name in settings:
                    control.value = view.value_for(name, control, settings[name])
            self.tuner.move(dict(analysis.settings.get("moved", {})))
        except (ValueError, TypeError) as error:
            self.tabs.value = "Fit"
            self.status.finished(self, f"The data and fits are open, but not all the controls could be set. {error}")
        self._refresh()

    # For notebooks

    @property
    def sliders(self) -> dict[str, Slider]:
        """The four main sliders of the simulations. Show one on its own, or set its `value`."""
        return self.bench.sliders

    @property
    def parameters(self) -> dict[str, dict[str, Any]]:
        """What the simulation sliders now give each model that is on."""
        return self.bench.shown()

    @property
    def fits(self) -> dict[str, Fit]:
        """The best fit of each model that is on, to the data now chosen."""
        return self.study.fits

    @property
    def fit(self) -> Fit | None:
        """The fit that the Fit page's sliders control, as they now stand."""
        return self.tuner.fits().get(self.tuner.model.value)

    def plot(self, name: str, page: str = "Simulate") -> Plot:
        """One of a page's plots, to show on its own. It goes on following the sliders."""
        check_choice("plot", name, self.page(page).plots)
        self._lent.add(page)
        self._refresh()
        return self.page(page).plots[name]

    def __panel__(self) -> Any:
        return self._layout


def explore(data: Trials | SavedAnalysis | None = None) -> Dashboard:
    """The dashboard, as an object that a notebook shows. With `data` it opens on the Fit page."""
    prepare_notebook()
    if isinstance(data, SavedAnalysis):
        dashboard = Dashboard(data.data)
        dashboard.reopen(data)
        return dashboard
    return Dashboard(None if data is None else need_trials(data, answers=True))
