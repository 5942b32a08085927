from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cuelab
from cuelab.modelcore.analysis.agreement import agreement, baselines
from cuelab.modelcore.inference.frequencies import exceedance, model_frequencies
from cuelab.modelcore.models import SHIPPED


def log_loss(chances, data):
    return -np.log(np.where(data.response == 1, chances, 1 - chances))[data.answered].mean()


@pytest.mark.parametrize("stated", [False, True])
def test_a_forecast_is_bayes_rule_on_a_fine_grid(learners, stated):
    person = learners.take([0])
    answers = np.where(person.position % 7 == 3, np.nan, 0.2 + 0.7 * person.response if stated else person.response)
    person = replace(person, response=answers)
    rates = 10 ** (-3 + 4 * (np.arange(400) + 0.5) / 400)
    chances = np.column_stack([cuelab.predict("cmp", person, learning_rate=rate) for rate in rates])
    safe = np.clip(chances, 1e-9, 1 - 1e-9)
    terms = np.nan_to_num(answers[:, None] * np.log(safe) + (1 - answers[:, None]) * np.log(1 - safe))
    weights = np.exp(np.cumsum(terms, axis=0) - terms)
    expected = (weights * chances).sum(axis=1) / weights.sum(axis=1)
    np.testing.assert_allclose(cuelab.forecast("cmp", person), expected, atol=2e-3)


@pytest.mark.parametrize("model", SHIPPED)
def test_changing_trial_t_or_later_changes_no_forecast_up_to_t(model):
    people = cuelab.simulate("cmp", cuelab.tasks.weather(trials=40), 4)
    person, others = people.take([0]), people.take([1, 2, 3])
    for population in (None, others):
        before = cuelab.forecast(model, person, population=population)
        for t in (0, 11, 30):
            later = person.position >= t
            changed = replace(
                person,
                response=np.where(later, 1 - person.response, person.response),
                outcome=np.where(later, 1 - person.outcome, person.outcome),
                pattern=np.where(person.position > t, 15, person.pattern),  # a pattern that the task never shows
            )
            after = cuelab.forecast(model, changed, population=population)
            assert np.array_equal(after[: t + 1], before[: t + 1]) and not np.array_equal(after, before)


def test_with_nothing_free_a_forecast_is_the_prediction(learners):
    fixed = {"learning_rate": 0.3, "c": 1.0}
    np.testing.assert_allclose(
        cuelab.forecast("alcove", learners, **fixed), cuelab.predict("alcove", learners, **fixed)
    )


def test_a_population_of_like_people_brings_the_forecast_near_the_truth():
    people = cuelab.simulate("alcove", cuelab.tasks.rule("one_bit", trials=32), 80, learning_rate=2, c=1)
    new, others = people.take(range(40)), people.take(range(40, 80))
    truth = cuelab.predict("alcove", new, learning_rate=2, c=1)
    alone, helped = (np.abs(cuelab.forecast("alcove", new, population=each) - truth).mean() for each in (None, others))
    assert helped < alone / 2


def test_a_person_cannot_be_their_own_population(learners):
    with pytest.raises(cuelab.DataError, match="Subject 2 is in the population too"):
        cuelab.forecast("cmp", learners.take([1]), population=learners)


@pytest.mark.parametrize(
    ("name", "expected"),
    {"speekenbrink2008": 0.5785, "speekenbrink2010": 0.5179, "nosofsky1994": 0.4492, "lewandowsky2011": 0.4337}.items(),
)
def test_alcove_scores_as_in_a_separate_implementation(public, name, expected):
    found = cuelab.compare("alcove", public(name), fits=False).to_frame()["log_loss"][0]
    assert found == pytest.approx(expected, abs=0.002)


def test_compare_scores_the_forecasts_of_five_folds():
    people = cuelab.simulate("cmp", cuelab.tasks.weather(trials=80), 12)
    comparison = cuelab.compare(["exemplar", "cmp"], people)
    table = comparison.to_frame().set_index("model")
    assert list(table.index) == ["cmp", "exemplar", "chance", "correct_answer", "last_outcome", "last_answer"]
    own = {}
    for model in ("cmp", "exemplar"):
        for fold in range(5):
            others = people.take([i for i in range(12) if i % 5 != fold])
            for i in range(fold, 12, 5):
                own[model, i] = log_loss(cuelab.forecast(model, people.take([i]), population=others), people.take([i]))
    own = pd.Series(own).unstack(0)
    gaps = own["exemplar"] - own["cmp"]
    assert table.loc["cmp", "log_loss"] == pytest.approx(own["cmp"].mean())
    assert tuple(table.loc["exemplar", ["gap", "gap_se"]]) == pytest.approx((gaps.mean(), gaps.sem()))
    assert table.loc["cmp", "bic"] == pytest.approx(cuelab.fit("cmp", people).to_frame()["bic"].sum())
    assert list(comparison.people()["best"]) == list(own.idxmin(axis=1))
    pd.testing.assert_frame_equal(
        cuelab.compare(["exemplar", "cmp"], people, workers=1).to_frame(), table.reset_index()
    )


def test_the_mixture_does_not_win_by_overfitting():
    people = cuelab.simulate("cmp", cuelab.tasks.weather(trials=64), 6, learning_rate=0.05)
    comparison = cuelab.compare(["mixture", "cmp"], people)
    fitted = {name: fit.to_frame()["log_likelihood"].sum() for name, fit in comparison.fits.items()}
    assert fitted["mixture"] > fitted["cmp"] + 30 and comparison.to_frame()["model"][0] == "cmp"
    assert "fewer than 10 people" in comparison.note


def test_baselines_and_agreement_by_hand():
    frame = pd.DataFrame({"f1": [0, 0, 1, 0, 0], "outcome": [1, 0, 1, 1, 1], "response": [0, 1, 1, 1, np.nan]})
    found = baselines(cuelab.read(frame))
    np.testing.assert_allclose(found["correct_answer"], [1 / 2, 2 / 3, 1 / 4, 2 / 5, 3 / 6])
    np.testing.assert_allclose(found["last_outcome"], [1 / 2, 1 / 2, 1 / 2, 1 / 3, 2 / 4])
    np.testing.assert_allclose(found["last_answer"], [1 / 2, 1 / 2, 1 / 2, 1 / 3, 2 / 4])
    share, z = agreement(np.array([0.9, 0.2, 0.5, 0.7]), np.array([1, 1, 0, np.nan]), np.zeros(4, int))
    assert (share[0], z[0]) == pytest.approx((0.5, (0.5 - 2.2 / 3) / (np.sqrt(0.09 + 0.16 + 0.25) / 3)))


def test_model_frequencies_where_the_answer_is_known():
    clear = np.array([[0, -100.0]] * 9 + [[-100.0, 0]] * 3)
    frequency, protected = model_frequencies(clear)
    equal = 0.5**12 / (0.5**12 + 1 / (13 * 220))  # against the beta integral, 9! 3! / 13!
    assert frequency == pytest.approx([10 / 14, 4 / 14])
    assert protected[0] == pytest.approx((1 - equal) * stats.beta.sf(0.5, 10, 4) + equal / 2, abs=1e-3)
    assert model_frequencies(np.zeros((20, 3)))[1] == pytest.approx([1 / 3] * 3)
    draws = np.random.default_rng(0).dirichlet([5, 3, 1.5], 200_000)
    assert exceedance(np.array([5, 3, 1.5])) == pytest.approx(np.bincount(draws.argmax(axis=1)) / 200_000, abs=0.004)


def test_recovery_grows_with_the_study():
    small, large = (
        cuelab.recover(["cmp", "exemplar"], cuelab.tasks.weather(trials=trials), subjects=people)
        for trials, people in ((10, 2), (200, 30))
    )
    assert small.to_frame()["found_in_study"].mean() < 0.7 and (large.to_frame()["found_in_study"] > 0.99).all()
    assert large.correlations()["correlation"][0] > 0.8
    confusion, inverse = (table.iloc[:, 1:].to_numpy() for table in (small.confusion(), small.inverse()))
    assert confusion.sum(axis=1) == pytest.approx(1)
    assert inverse[0, 1] == pytest.approx(confusion[1, 0] / (confusion[0, 0] + confusion[1, 0]))


def test_models_that_are_the_same_are_confused_evenly():
    same = cuelab.recover(["gluck_bower", "estes_network"], cuelab.tasks.weather(trials=40), subjects=5)
    assert (same.confusion().iloc[:, 1:] == 0.5).all(axis=None)  # the weather task never shows the blank pattern


def test_recovery_on_data_starts_from_the_fitted_values(learners):
    true = cuelab.recover("cmp", learners).parameters["true"][:8]
    np.testing.assert_allclose(true, cuelab.fit("cmp", learners).to_frame()["learning_rate"])
