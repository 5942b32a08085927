"""Running a verb: loading its inputs, on which cores or cluster, and with a journal to resume from."""

import io
import sys
import warnings
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

import joblib

import cuelab
from cuelab.commands import inputs, outputs, verbs
from cuelab.datasets.journal import journal_of
from cuelab.modelcore import work
from cuelab.modelcore.trials import Trials

RESUMABLE = ("fit", "forecast", "compare", "recover", "friedman", "cohen", "reproduce")


def run(options: Namespace) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # the models' Greek letters, in a pipe on Windows
    warnings.formatwarning = lambda message, *rest: f"cuelab: {message}\n"  # type: ignore[assignment, misc]
    outputs.check(options.output)
    for file in options.model:
        cuelab.models.load(file)
    words = {name: value for name, value in vars(options).items() if name not in ("output", "workers", "scheduler")}
    if "data" in options:
        options.data = inputs.data_of(options.data, options)
    if "design" in options:
        options.design = inputs.design_of(options.design, options)
    if getattr(options, "population", None):
        options.population = inputs.data_of([options.population], options)
    loaded = [value for value in vars(options).values() if isinstance(value, Trials)]
    for data in loaded:
        if data.note and options.verb != "read":
            print(data.note, file=sys.stderr)
    with ExitStack() as stack:
        journal = stack.enter_context(journal_of(_digest(words, loaded))) if options.verb in RESUMABLE else None
        if journal and journal.kept():
            print(f"Resuming, with {journal.kept():,} parts already finished.", file=sys.stderr)
        if options.scheduler:
            _join_cluster(options.scheduler, stack)
        stack.enter_context(work.watching(workers=options.workers, journal=journal))
        if results := getattr(verbs, options.verb)(options):
            outputs.deliver(results, options.output, loaded[0] if loaded else None)


def _digest(words: dict[str, object], loaded: list[Trials]) -> str:
    """Of all that the results depend on: the command, the trials, and the code of cuelab and of the user's models."""
    code = [*Path(work.__file__).parent.rglob("*.py")]
    code += [file for model in words["model"] for file in Path(model).parent.glob("*.py")]  # type: ignore[attr-defined]
    trials = [(data.runs.to_dict("list"), data.trial, tuple(data.sequences)) for data in loaded]
    return str(joblib.hash([words, trials, [file.read_bytes() for file in sorted(code)]], "sha1"))


def _join_cluster(address: str, stack: ExitStack) -> None:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs Dask. Install it with: pip install "cuelab[cluster]"') from None
    try:
        stack.enter_context(Client(address, timeout=15))
    except OSError:
        raise ValueError(f"No Dask scheduler answers at {address}. Check the address, and that it runs.") from None
    stack.enter_context(joblib.parallel_config(backend="dask"))
