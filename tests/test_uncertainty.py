from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cuelab


def log_likelihood(model, data, scored=slice(None), **parameters):
    chances = cuelab.predict(model, data, **parameters)
    return np.log(np.maximum(np.where(data.response == 1, chances, 1 - chances), 1e-9))[scored].sum()


def cohort(model, task, truths):
    frames = [
        cuelab.simulate(model, task, 1, seed=i, **own).to_frame().assign(subject=i) for i, own in enumerate(truths)
    ]
    return cuelab.read(pd.concat(frames))


def test_at_each_end_of_a_profile_interval_the_refitted_likelihood_is_down_by_1_92(learners):
    person = learners.take([0])
    fit = cuelab.fit("alcove", person)
    row = fit.intervals().to_frame().iloc[0]
    assert row["note"] == "" and row["low"] < row["estimate"] < row["high"]
    for end in row[["low", "high"]]:
        refitted = cuelab.fit("alcove", person, learning_rate=end).to_frame()["log_likelihood"][0]
        assert fit.to_frame()["log_likelihood"][0] - refitted == pytest.approx(1.92, abs=0.04)


def test_a_parameter_that_does_nothing_is_flagged_and_left_open(learners):
    fit = cuelab.fit("alcove", learners.take([0]), learning_rate=0)
    assert "flat in c" in fit.flags[0]
    assert list(fit.intervals().to_frame().iloc[0][["low", "high", "note"]]) == [0.1, 10, "covers the whole range"]


def test_the_posterior_matches_integration_on_a_grid(learners):
    person, rates = learners.take([0]), np.geomspace(0.001, 10, 1500)
    mass = np.cumsum(np.exp([log_likelihood("cmp", person, learning_rate=rate) for rate in rates]))
    expected = np.interp([0.5, 0.025, 0.975], mass / mass[-1], rates)
    found = cuelab.fit("cmp", person).posterior(8192).to_frame().iloc[0]
    assert list(found[["median", "low", "high"]]) == pytest.approx(expected, rel=0.05)
    assert found["prior"] == "log-uniform on 0.001 to 10"


def test_intervals_cover_the_truth_95_times_in_100():
    truth = 10 ** np.random.default_rng(0).uniform([-3, -1], [1, 1], (300, 2))
    people = cohort("alcove", cuelab.tasks.weather(trials=120), [{"learning_rate": a, "c": c} for a, c in truth])
    fit = cuelab.fit("alcove", people)
    posterior, profile = (
        ((table["low"] <= truth.ravel()) & (truth.ravel() <= table["high"])).mean()
        for table in (fit.posterior(256).to_frame(), fit.intervals().to_frame())
    )
    assert 0.92 < posterior < 0.975 and 0.92 < profile < 0.99


def test_a_surface_holds_the_likelihoods_of_its_points(learners):
    table = cuelab.fit("alcove", learners).surface("c", "learning_rate", points=4).to_frame()
    found = np.array([log_likelihood("alcove", learners, c=c, learning_rate=rate) for c, rate, _ in table.to_numpy()])
    np.testing.assert_allclose(table["log_likelihood_lost"], found.max() - found, atol=1e-3)


def test_groups_are_compared_by_the_test_that_suits_them():
    people = cohort("cmp", cuelab.tasks.weather(), [{"learning_rate": rate} for rate in [0.03] * 9 + [0.5] * 9])
    apart = replace(people, runs=people.runs.assign(condition=["slow"] * 9 + ["fast"] * 9))
    paired = replace(apart, runs=apart.runs.assign(subject=[*range(9)] * 2))
    rates = cuelab.fit("cmp", apart).to_frame()["learning_rate"].to_numpy()
    groups = cuelab.fit("cmp", apart).by_group()
    assert groups.tests()["p"][0] == pytest.approx(stats.mannwhitneyu(rates[:9], rates[9:]).pvalue)
    assert list(groups.to_frame().iloc[0][["low", "median", "high"]]) == pytest.approx(np.sort(rates[:9])[[1, 4, 7]])
    assert cuelab.fit("cmp", paired).by_group().tests()["p"][0] == pytest.approx(2 / 2**9)


def test_only_a_model_that_can_learn_the_rule_simulates_its_curve():
    people = cuelab.simulate("exemplar", cuelab.tasks.rule("two_bit"), 20, learning_rate=2)
    right, wrong = (cuelab.fit(model, people).validate(50).summary().iloc[0] for model in ("exemplar", "cmp"))
    assert right["points_inside_band"] > 0.8 and wrong["points_inside_band"] < 0.3
    assert cuelab.fit("cmp", people).simulate().simulated


@pytest.mark.parametrize(("by", "rows"), {"run": 8, "subject": 4, "condition": 2, "pooled": 1}.items())
def test_runs_share_parameters_as_asked(learners, by, rows):
    runs = pd.DataFrame({"subject": np.arange(8) // 2, "condition": np.arange(8) // 4, "session": np.arange(8) % 2 + 1})
    data = replace(learners, runs=runs)
    table, first = cuelab.fit("cmp", data, by=by).to_frame(), data.take(range(8 // rows))
    best = max(log_likelihood("cmp", first, learning_rate=rate) for rate in np.geomspace(0.03, 1, 200))
    assert len(table) == rows and table["log_likelihood"][0] == pytest.approx(best, abs=0.01)


def test_a_range_of_trials_and_transfer_trials_are_fitted_or_scored_alone(learners):
    person = learners.take([0])
    person = replace(person, outcome=np.where(person.trial > 200, -1, person.outcome))
    early = cuelab.fit("cmp", person, trials=(1, 120))
    for table, scored in [
        (early.to_frame(), slice(120)),
        (early.score(trials=(121, None)), slice(120, None)),
        (early.score(feedback=False), slice(200, None)),
    ]:
        assert table["log_likelihood"][0] == pytest.approx(log_likelihood("cmp", person, scored, **early.parameters()))
    transfer = cuelab.fit("cmp", person, feedback=False).to_frame().iloc[0]
    assert transfer["answers"] == 40 and transfer["log_likelihood"] > early.score(feedback=False)["log_likelihood"][0]


def test_a_session_can_start_where_the_last_one_ended(learners):
    whole = learners.take([0])
    frame = whole.to_frame().assign(session=1 + (whole.trial > 100))
    split = cuelab.read(pd.concat([frame[100:], frame[:100]]))  # the second session comes first in the file
    carried, joined = cuelab.fit("alcove", split, by="subject", carry_over=True), cuelab.fit("alcove", whole)
    np.testing.assert_allclose(np.roll(carried.predict(), 100), joined.predict(), atol=1e-5)
    np.testing.assert_allclose(np.roll(carried.by_trial().iloc[:, -1], 100), joined.by_trial().iloc[:, -1], atol=1e-4)


def test_stated_probabilities_give_back_the_parameters(learners):
    stated = replace(learners, response=cuelab.predict("alcove", learners, learning_rate=0.7, c=1.2))
    row = cuelab.fit("alcove", stated).to_frame().iloc[0]
    assert list(row[["learning_rate", "c", "rmsd"]]) == pytest.approx([0.7, 1.2, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("given", "message"),
    [({"rate": 1}, "It has: learning_rate, c"), ({"c": -1}, "at least 0"), ({"c": (3, 1)}, "from low to high")],
)
def test_a_bad_parameter_is_refused_with_what_is_allowed(learners, given, message):
    for verb in (cuelab.fit, cuelab.forecast):
        with pytest.raises(ValueError, match=message):
            verb("alcove", learners, **given)
