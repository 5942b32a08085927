import io
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import ROOT, SAMPLES

import cuelab
from cuelab.datasets.journal import journal

CLEAN = SAMPLES / "clean.csv"


def table(printed):
    return pd.read_csv(io.StringIO(printed.out))


def test_simulate_then_fit_gives_what_the_library_gives(command):
    command("simulate alcove diagnosis --task trials=96 --task base_rate=0.25 --subjects 3 --set c=1 --seed 4 -o s.csv")
    data = cuelab.simulate("alcove", cuelab.tasks.diagnosis(trials=96, base_rate=0.25), 3, c=1, seed=4)
    pd.testing.assert_frame_equal(cuelab.read("s.csv").to_frame(), data.to_frame())
    found = table(command("fit alcove s.csv --set c=3 --set lapse=0:0.2 --trials 10:"))
    expected = cuelab.fit("alcove", data, c=3, lapse=(0, 0.2), trials=(10, None)).to_frame()
    pd.testing.assert_frame_equal(found.drop(columns="flags"), expected.drop(columns="flags"))


@pytest.mark.parametrize(
    ("line", "column", "call"),
    [
        ("predict cmp --set learning_rate=1", "prediction", lambda data: cuelab.predict("cmp", data, learning_rate=1)),
        ("forecast cmp", "forecast", lambda data: cuelab.forecast("cmp", data)),
        ("information --window 10", "bits", lambda data: cuelab.information(data, 10)["bits"]),
        ("compare cmp,flmp", "log_loss", lambda data: cuelab.compare(["cmp", "flmp"], data).to_frame()["log_loss"]),
        ("friedman", "rmsd", lambda data: cuelab.papers.friedman_analysis(data).to_frame()["rmsd"]),
        ("cohen --set order=1", "z", lambda data: cuelab.papers.cohen_analysis(data, order=1).to_frame()["z"]),
        (
            "recover cmp,exemplar",
            "found_in_person",
            lambda data: cuelab.recover(["cmp", "exemplar"], data).to_frame()["found_in_person"],
        ),
    ],
)
def test_each_verb_gives_the_librarys_numbers(command, line, column, call):
    verb, *rest = line.split()
    positional = [word for word in rest[:1] if not word.startswith("-")]
    found = table(command(" ".join([verb, *positional]), CLEAN, *rest[len(positional) :]))
    np.testing.assert_allclose(found[column], call(cuelab.read(CLEAN)))


def test_every_kind_of_output(command, tmp_path):
    command("fit cmp --also intervals -o f.csv -o f.xlsx -o f.pdf -o f.html -o f.cuelab", CLEAN)
    assert list(pd.read_excel("f.xlsx", None)) == ["fit", "intervals"] and len(pd.read_csv("f-intervals.csv")) == 3
    assert (tmp_path / "f-2.pdf").read_bytes().startswith(b"%PDF")
    assert "learning_rate from 0.001 to 10" in (tmp_path / "f.html").read_text("utf-8")
    np.testing.assert_allclose(cuelab.load("f.cuelab").to_frame()["bic"], pd.read_csv("f.csv")["bic"])


def test_a_mapping_is_typed_once_and_used_again(command):
    file = SAMPLES / "eprime.txt"
    first = command(
        "read --map rows=Running[Trial]:TrialList --map order=Block,Trial --map keys=f:Rain,j:Sun",
        "--save-mapping",
        "m.json",
        file,
    )
    assert "Accuracy: 61.0%" in first.err and set(table(first)["outcome_label"]) == {"Rain", "Sun"}
    assert command("read --mapping m.json", file).out == first.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate nothing weather", "Choose from: bayes"),
        ("simulate cmp wether", "The tasks are: diagnosis"),
        ("simulate cmp weather --set seed=1", "cmp has no parameter 'seed'"),
        ("simulate cmp weather --task size=3", "does not suit weather"),
        ("simulate cmp weather -o out.doc", "cannot write out.doc"),
        ("fit cmp missing.csv", "no data file at missing.csv"),
        ("fit cmp speekenbrink2008 --map rows=condition:control", "would be ignored"),
        ("fit cmp study.cuelab --mapping m.json", "would be ignored"),
    ],
)
def test_a_mistake_gets_one_line(command, capsys, line, message):
    with pytest.raises(SystemExit, match="2"):
        command(line)
    assert message in (said := capsys.readouterr().err) and said.count("\n") == 1


@pytest.mark.parametrize("source", ["raw.csv", "*.csv"])
def test_results_never_replace_the_data(command, capsys, tmp_path, source):
    shutil.copy(CLEAN, tmp_path / "raw.csv")
    with pytest.raises(SystemExit, match="2"):
        command("fit cmp", source, "-o", tmp_path / "raw.csv")
    assert "would replace the data" in capsys.readouterr().err
    assert (tmp_path / "raw.csv").read_bytes() == CLEAN.read_bytes()


def test_a_pipe_is_told_what_it_does_not_get(command):
    assert "Use -o to write intervals too" in command("fit cmp --also intervals", CLEAN).err


def test_a_damaged_journal_gets_one_line(command, capsys, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/journal-1.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(SystemExit, match="2"):
        command("fit cmp", CLEAN)
    assert "CUELAB_CACHE" in capsys.readouterr().err


def test_only_an_earlier_commands_parts_count_as_resumed(tmp_path, monkeypatch):
    monkeypatch.setenv("CUELAB_CACHE", str(tmp_path))
    with journal() as first:
        first.keep("part", np.ones(1))
        assert first.recall("part") == 1 and first.recalled == 0
        with journal() as second:
            assert second.recall("part") == 1 and second.recalled == 1


def test_greek_letters_pass_through_a_windows_pipe():
    def run(*words):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run([sys.executable, "-m", "cuelab", *words], env=environment, capture_output=True)

    assert "β" in run("models").stdout.decode() and "'β'" in run("simulate", "β", "weather").stderr.decode()


def test_help_imports_nothing_heavy():
    script = "import sys, cuelab.cli; cuelab.cli.parser(); assert not {'numpy', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_reference_page_says_what_the_models_declare(command):
    assert (ROOT / "docs/models.md").read_text(encoding="utf-8") == command("models").out


def test_reproduce_writes_one_page_in_which_the_exact_figures_match(command, tmp_path):
    command("reproduce")
    page = (tmp_path / "reproduction.html").read_text("utf-8")
    assert "Where we differ" in page and "simulated" in page and "://" not in page
    assert page.count("<td>Exact</td>") == 4 and "should follow exactly do not" not in page
