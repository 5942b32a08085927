import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import ROOT, SAMPLES

import cuelab
from cuelab.components.plots.chart import Chart, Label, Line, Points
from cuelab.datasets import saved

VERSION_1 = ROOT / "tests/fixtures/version-1.cuelab"


def fits_of(data):
    return [
        cuelab.fit("alcove", data, c=3, lapse=(0, 0.2), trials=(5, None)),
        cuelab.fit("mixture", data.take([1]), order=2),
        cuelab.fit("prototype", data, by="pooled", similarity=["free"] * 4),
        cuelab.fit("cmp", cuelab.learning_curve(data, window=10)),
        cuelab.fit("bayes", data),
        cuelab.fit("flmp", data).moved_to(learning_rate=1),
    ]


def test_text_that_looks_like_a_formula_stays_text(tmp_path):
    frame = pd.DataFrame({"subject": "=1+1", "@f": [0, 1, 0, 1], "outcome": ["-x", "+y"] * 2, "response": "+y"})
    data = cuelab.read(frame, cues="@f")
    data.save(tmp_path / "a.xlsx")
    data.save(tmp_path / "a.csv")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]
    assert "=1+1" in [cell.value for cell in cells] and "f" not in {cell.data_type for cell in cells}
    assert list(pd.read_csv(tmp_path / "a.csv").iloc[0][["subject", "'@f", "outcome_label"]]) == ["'=1+1", 0, "'-x"]


def test_each_trial_has_its_prediction_errors_state_and_labels():
    fit = cuelab.fit("cmp", cuelab.read(SAMPLES / "semicolon_words.csv"))
    first, second = (row for _, row in fit.by_trial().head(2).iterrows())
    assert list(first[["outcome_label", "prediction", "outcome_error", "response_error"]]) == ["Rain", 0.5, -0.5, 0.5]
    assert second["state: Cue1"] == pytest.approx(-0.5 * fit.parameters()["learning_rate"])


def test_a_saved_analysis_opens_whole(tmp_path):
    for data in (
        cuelab.read(SAMPLES / "jspsych.csv", rows={"task": "choice"}),
        cuelab.simulate("cmp", cuelab.tasks.diagnosis(trials=40, reverse_at=9), 2),
        cuelab.simulate("cmp", cuelab.tasks.weather(trials=40), 2),
    ):
        fits = fits_of(data)
        cuelab.save(tmp_path / "a.cuelab", data, fits, {"note": "mine"})
        again = cuelab.load(tmp_path / "a.cuelab")
        pd.testing.assert_frame_equal(again.data.labelled(), data.labelled())
        assert again.data.extras.astype(str).to_dict() == data.extras.astype(str).to_dict()
        assert (again.data.settings, again.settings) == (data.settings, {"note": "mine"})
        assert data.task is None or again.data.task.to_frame().equals(data.task.to_frame())
        for before, after in zip(fits, again.fits, strict=True):
            pd.testing.assert_frame_equal(after.to_frame(), before.to_frame())
            assert after.settings == before.settings
    assert [file.name for file in tmp_path.iterdir()] == ["a.cuelab"]


def test_a_version_1_file_opens():
    analysis = cuelab.load(VERSION_1)
    pd.testing.assert_frame_equal(analysis.data.labelled(), cuelab.read(SAMPLES / "semicolon_words.csv").labelled())
    expected = pd.read_csv(VERSION_1.with_suffix(".csv"))
    pd.testing.assert_frame_equal(analysis.to_frame()[expected.columns[3:]], expected.iloc[:, 3:])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda about: about.update(version=2), "later version"),
        (lambda about: about["data"]["cue_names"].pop(), "damaged"),
        (lambda about: about["data"].update(lengths=[40, 40, 41]), "damaged"),
        (lambda about: about["fits"][0].update(model="mine"), "Load that model first"),
        (lambda about: about["fits"][0]["values"].update(lapse=[2, 0, 0]), "outside its range"),
    ],
)
def test_a_file_that_is_wrong_is_refused(change, message):
    with zipfile.ZipFile(VERSION_1) as source, zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
        change(about := json.loads(source.read("analysis.json")))
        for name in source.namelist():
            copy.writestr(name, json.dumps(about) if name.endswith("json") else source.read(name))
    with pytest.raises(cuelab.DataError, match=message):
        saved.unpacked(buffer.getvalue(), "a.cuelab")


def test_a_failed_save_leaves_the_last_one(tmp_path, learners):
    cuelab.save(tmp_path / "a.cuelab", learners)
    with pytest.raises(cuelab.DataError, match="other trials"):
        cuelab.save(tmp_path / "a.cuelab", learners.take([0]), cuelab.fit("cmp", learners))
    assert len(cuelab.load(tmp_path / "a.cuelab").data) == len(learners)


def test_a_report_stands_alone_and_gives_its_methods(tmp_path, learners):
    data = replace(learners, name="<script>x</script>")
    cuelab.report(tmp_path / "a.html", cuelab.fit("alcove", data, c=3, seed=7), cuelab.compare(["cmp"], data))
    page = (tmp_path / "a.html").read_text("utf-8")
    for text in ("learning_rate from 0.001 to 10", "c = 3.0", "seed 0, 7", cuelab.__version__, "Massaro", "simulated"):
        assert text in page
    assert "<script" not in page and "://" not in page and page.count("<img") == 3


def run_code(lab):
    names = {}
    exec("\n".join(["import cuelab", *lab.page(lab.tabs.value).code()]), names)
    return names


def test_the_code_that_a_page_shows_gives_the_pages_numbers(monkeypatch):
    monkeypatch.chdir(SAMPLES)
    lab = cuelab.explore()
    lab.picker.value, lab.sliders["c"].value, lab.sliders["base_rate"].value = ["cmp", "alcove"], 0.7, 0.4
    lab.bench.tasks.change.value = "drift"
    names = run_code(lab)
    for plot, name in (("diagnosis", "first"), ("rule", "second")):
        for shown, coded in zip(lab.plot(plot).chart.of_kind(Line), names[name].of_kind(Line), strict=True):
            np.testing.assert_allclose(shown.y, coded.y)

    lab.tabs.value = "Data"
    lab.page("Data").received(
        [cuelab.datasets.reader.sources.Upload("gorilla.csv", (SAMPLES / "gorilla.csv").read_bytes())]
    )
    lab.page("Data").form.value = json.dumps({"rows": {"Screen Name": "choice"}, "outcome": "ANSWER"})
    lab.page("Data").adopt()
    for target, who in (("curve", -1), ("pooled", -1), ("run", 1)):
        lab.study.target.value, lab.study.who.value = target, who
        lab.study.fit()
        lab.tuner.move({"c": 0.5})
        pd.testing.assert_frame_equal(run_code(lab)["table"], lab.fit.to_frame())
    lab.tabs.value = "Information"
    drawn = lab.plot("model_heat", "Information").chart.marks[0].values
    np.testing.assert_allclose(run_code(lab)["table"]["bits"], drawn.T.ravel())
    lab.tabs.value = "Uncertainty"
    pd.testing.assert_frame_equal(run_code(lab)["table"], lab.page("Uncertainty").results[1].to_frame())
    lab.tabs.value, lab.study.who.value = "Compare", -1
    page = lab.page("Compare")
    for analysis in ("compare", "validate", "recover", "plan", "friedman"):
        page.analysis.value = analysis
        page.run()
        pd.testing.assert_frame_equal(run_code(lab)["table"], page.results[0].to_frame())


def test_a_plot_becomes_holoviews_elements(learners):
    import holoviews as hv

    fit = cuelab.fit("alcove", learners.take([0]))
    overlay = fit.plot().holoviews()
    np.testing.assert_allclose(overlay.Curve.ALCOVE["y"], fit.curve()["accuracy"])
    assert hv.render(overlay).renderers and hv.render(fit.surface("c", "lapse").plot().holoviews()).renderers


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch, learners):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    cuelab.save("~/a.cuelab", learners)
    assert (tmp_path / "home/a.cuelab").exists() and len(cuelab.load("~/a.cuelab").data) == len(learners)


def test_a_private_file_stays_private(tmp_path, learners):
    (path := tmp_path / "a.csv").touch(0o600)
    before = path.stat().st_mode
    learners.save(path)
    assert path.stat().st_mode == before


def test_what_cannot_be_saved_is_named_and_leaves_nothing(tmp_path, learners):
    (tmp_path / "a.csv").mkdir()
    with pytest.raises(OSError, match=r"a\.csv cannot be written: .* save elsewhere"):
        learners.save(tmp_path / "a.csv")
    with pytest.raises(TypeError, match="A set cannot be saved"):
        cuelab.save(tmp_path / "a.cuelab", learners, settings={"mine": {1}})
    with pytest.raises(ValueError, match=r"End the name in \.html"):
        cuelab.report(tmp_path / "a.pdf", learners)
    assert [file.name for file in tmp_path.iterdir()] == ["a.csv"]


def test_holoviews_elements_keep_error_bars_and_labels():
    import holoviews as hv

    marks = [Points("a", [0.5], [0.2], x_range=([0.4], [0.7])), Label("far", 0.9, 0.2)]
    overlay = cuelab.plots.Plot(Chart(marks=marks)).holoviews()
    assert overlay.Segments.I.array().tolist() == [[0.4, 0.2, 0.7, 0.2]] and overlay.Text.I.text == "far"
    assert len(hv.render(overlay).renderers) == 3
