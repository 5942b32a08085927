"""The analyses that the Compare page offers."""

from collections.abc import Callable
from typing import NamedTuple

from cuelab.datasets.public import leaderboard
from cuelab.modelcore import work
from cuelab.modelcore.fitting.fit import fit
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.inference.compare import compare
from cuelab.modelcore.inference.recovery import recover
from cuelab.modelcore.papers.cohen import cohen_analysis
from cuelab.modelcore.papers.friedman import friedman_analysis
from cuelab.modelcore.records import Record
from cuelab.modelcore.tasks.task import Task
from cuelab.modelcore.trials import Trials


class Request(NamedTuple):
    models: list[str]
    data: Trials
    fits: dict[str, Fit]  # those to each run that are made already
    task: Task
    people: int


class Analysis(NamedTuple):
    title: str
    about: str
    run: Callable[[Request], list[Record]]
    code: str
    needs: tuple[str, ...] = ("data", "models")


def _compare(request: Request) -> list[Record]:
    comparison = compare(request.models, request.data, fits=request.fits)
    return [comparison, comparison.fits[comparison.to_frame()["model"][0]].validate()]


def _validate(request: Request) -> list[Record]:
    def one(name: str) -> Record:
        return (request.fits.get(name) or fit(name, request.data)).validate()

    return work.in_turn(one, request.models, "Simulating from the fits")


ANALYSES = {
    "compare": Analysis(
        "Compare the models",
        "Ranks the models by how well they predict each answer from the trials before it, beside four baselines.",
        _compare,
        "cuelab.compare(models, data)",
    ),
    "validate": Analysis(
        "Simulate from the fits",
        "Lets each fitted model answer for itself, and sets its learning curves over the people's.",
        _validate,
        "[cuelab.fit(name, data).validate() for name in models][0]",
    ),
    "recover": Analysis(
        "Recovery, on these data",
        "Simulates learners like these people. Are the true model and its parameters found again?",
        lambda request: [recover(request.models, request.data)],
        "cuelab.recover(models, data)",
    ),
    "plan": Analysis(
        "Recovery, for a planned study",
        "Are this many trials and people enough to tell the models apart? Two models take seconds.",
        lambda request: [recover(request.models, request.task, subjects=request.people)],
        "cuelab.recover(models, task, subjects=people)",
        ("plan", "models"),
    ),
    "leaderboard": Analysis(
        "Leaderboard",
        "Scores the models on all four public data sets. With every model on, it takes a few minutes.",
        lambda request: [leaderboard(request.models)],
        "cuelab.leaderboard(models)",
        ("models",),
    ),
    "friedman": Analysis(
        "Friedman et al.'s tables",
        "Asymptotic and trial-by-trial fits, the binomial benchmark, and likelihood-ratio tests.",
        lambda request: [friedman_analysis(request.data)],
        "cuelab.papers.friedman_analysis(data)",
        ("data",),
    ),
    "cohen": Analysis(
        "Cohen & Schneidman's analyses",
        "Each person's prior by feature, orders compared, kinds of learner, and the first half predicting the second.",
        lambda request: [cohen_analysis(request.data)],
        "cuelab.papers.cohen_analysis(data)",
        ("data",),
    ),
}
