"""At the edges, everything gives a finite result or a clear error, and warns of nothing."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cuelab
from cuelab.components.plots import charts_of
from cuelab.modelcore.models import SHIPPED

pytestmark = pytest.mark.filterwarnings("error")
tasks = cuelab.tasks
TASKS = [
    tasks.diagnosis(base_rate=0, trials=30),
    tasks.diagnosis(base_rate=1, trials=30),
    tasks.diagnosis(trials=1),
    tasks.diagnosis([[1, 0], [1, 0]], trials=30),
    tasks.diagnosis([[], []], trials=30),
    tasks.diagnosis([[0.9] * 10, [0.1] * 10], trials=12),
    tasks.rule("1111", trials=30),
    tasks.rule("symmetry", trials=300),
    tasks.weather(trials=2),
    tasks.shepard("VI", trials=600),
]


def person(task, answers):
    trials = task.sequence(2)
    flips = np.random.default_rng(0).integers(0, 2, len(trials)).astype(float)
    given = {"zeros": 0 * flips, "right": trials.outcome * 1.0, "silent": np.where(trials.run_of_row, np.nan, flips)}
    return replace(trials, response=given[answers])


def is_clear(error):
    """cuelab's own messages are sentences, and those of numpy and pandas are not."""
    return str(error).endswith(".") and error.__traceback__ is not None and _raised_in(error).startswith("cuelab")


def _raised_in(error):
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    return trace.tb_frame.f_globals["__name__"]


@pytest.mark.parametrize("model", SHIPPED)
@settings(max_examples=60)
@given(data=st.data())
def test_extreme_parameters(model, data):
    values = {}
    for name, parameter in SHIPPED[model].parameters.items():
        if parameter.kind in ("number", "per_cue"):
            extremes = [value for value in (0, 1e-12, 1, 1e6, -1e6) if parameter.domain.holds(value)]
            values[name] = data.draw(
                st.sampled_from([SHIPPED[model].defaults[name], *parameter.usual, *extremes]), label=name
            )
    trials = person(data.draw(st.sampled_from(TASKS)), data.draw(st.sampled_from(["zeros", "right", "silent"])))
    try:
        chances = cuelab.predict(model, trials, **values)
    except ValueError as error:
        assert is_clear(error), error
    else:
        assert ((chances >= 0) & (chances <= 1)).all()


@pytest.mark.parametrize("answers", ["zeros", "right", "silent"])
@pytest.mark.parametrize(
    "task", [task for task in TASKS if task.n_trials <= 30 and task.n_cues < 10], ids=lambda task: task.title
)
def test_every_model_is_fitted_and_forecast(task, answers):
    data = person(task, answers)
    for model in SHIPPED:
        try:
            table, chances = cuelab.fit(model, data).to_frame(), cuelab.forecast(model, data)
        except ValueError as error:
            assert is_clear(error) and not task.n_cues, error
        else:
            assert np.isfinite(table["log_likelihood"][0]) and ((chances >= 0) & (chances <= 1)).all(), model


@pytest.mark.parametrize("answers", ["zeros", "right", "silent"])
@pytest.mark.parametrize(
    "task", [task for task in TASKS if task.n_trials <= 30 and task.n_cues < 10], ids=lambda task: task.title
)
def test_every_analysis_and_its_charts(task, answers):
    data = person(task, answers)
    fit = cuelab.fit("alcove", data)
    for analysis in (
        lambda: fit,
        fit.intervals,
        lambda: fit.posterior(64),
        lambda: fit.surface("c", "lapse", 5),
        fit.by_group,
        lambda: fit.validate(3),
        lambda: cuelab.traces(data),
        lambda: cuelab.compare(["cmp", "bayes"], data),
        lambda: cuelab.recover(["cmp", "bayes"], data),
        lambda: cuelab.papers.friedman_analysis(data, ["cmp"]),
        lambda: cuelab.papers.cohen_analysis(data, order=1),
    ):
        try:
            result = analysis()
            assert result.tables() and repr(result)
            for chart in charts_of(result):
                assert np.isfinite([*chart.x.limits, *chart.y.limits]).all(), chart.title
        except ValueError as error:
            assert is_clear(error), error
    with suppress(cuelab.DataError):
        assert cuelab.teach("cmp", data.take([0]), task, 3).shape == (3, task.n_cues)
