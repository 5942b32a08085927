from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from support import PAPERS, shared

import cuelab


def test_information_matches_the_reference():
    expected = pd.read_csv(PAPERS / "two_bit_information.csv", index_col="trial")
    found = cuelab.information(cuelab.read(PAPERS / "two_bit.csv"))
    assert list(found.columns) == ["subject", "condition", "session", "trial", "feature", "bits"]
    wide = found.pivot(index="trial", columns="feature", values="bits")
    assert wide.index[0] == 20
    np.testing.assert_allclose(wide.loc[expected.index, expected.columns], expected, atol=1e-9)


def test_a_model_counts_softly_and_missed_answers_not_at_all(learners):
    person = learners.take([0])
    person = replace(person, response=np.where(person.position % 7 == 0, np.nan, person.response))
    chances = cuelab.predict("cmp", person)
    window = person.to_frame().assign(p=chances)[-20:].dropna()
    joint = np.array([[p.sum(), (1 - p).sum()] for _, p in window.groupby("skin")["p"]])
    expected = entropy(joint.sum(0), base=2) + entropy(joint.sum(1), base=2) - entropy(joint.ravel(), base=2)
    found = cuelab.information(person, chances=chances).query("feature == 'skin'")["bits"]
    assert found.iloc[-1] == pytest.approx(expected, abs=1e-10)


def test_a_group_is_the_mean_of_its_people(learners):
    mean = cuelab.information(learners).groupby(["trial", "feature"], sort=False)["bits"].mean()
    np.testing.assert_allclose(cuelab.traces(learners).to_frame()["bits"], mean, atol=1e-12)


def test_chance_levels_of_coin_flips():
    flips = cuelab.simulate("cmp", cuelab.tasks.rule(), 1, learning_rate=0)
    assert cuelab.traces(flips).chance == pytest.approx((0.16, 0.62), abs=0.04)


def test_curves_in_blocks_and_trailing(learners):
    correct = learners.to_frame().assign(hit=lambda t: t["outcome"] == t["response"])
    blocks = correct.groupby([(correct["trial"] - 1) // 16, "subject"])["hit"].mean().groupby(level=0)
    curve = cuelab.learning_curve(learners).to_frame()
    np.testing.assert_allclose(curve["accuracy"], blocks.mean())
    np.testing.assert_allclose(curve["accuracy"] - curve["low"], 1.959964 * blocks.sem())
    rolling = correct.groupby("trial")["hit"].mean().rolling(16, min_periods=1).mean()
    np.testing.assert_allclose(cuelab.learning_curve(learners, trailing=True).accuracy, rolling)


def test_finished_people_count_as_correct_as_in_the_published_curves(public):
    published = pd.read_csv(shared("reference/catlearn/nosofsky1994_errors.csv"))
    curve = cuelab.learning_curve(public("nosofsky1994")).to_frame().query("trial <= 256")
    np.testing.assert_allclose(1 - curve["accuracy"], published["error"], atol=0.012)
    assert curve["people"].iloc[[0, 15]].tolist() == [40, 0]


def test_bayes_ends_up_matching_the_posteriors():
    trials = cuelab.tasks.diagnosis(trials=2400).sequence()
    last = cuelab.answers_against_posteriors(trials, chances=cuelab.predict("bayes", trials)).query("block == 2")
    assert len(last) == 16 and last["correlation"].iloc[0] > 0.999
    np.testing.assert_allclose(last["rate"], last["posterior"], atol=0.01)


def test_gluck_and_bowers_network_neglects_the_base_rate():
    first = cuelab.base_rate_neglect("gluck_bower", cuelab.tasks.diagnosis("estes")).iloc[0]
    assert first["others_unknown"] == pytest.approx(0.5)  # .25 × .6 against .75 × .2
    assert first["others_absent"] == pytest.approx(0.6 * 0.7 * 0.8 / (0.6 * 0.7 * 0.8 + 0.7 * 0.6 * 0.4))
    assert first["answer"] > 0.55
