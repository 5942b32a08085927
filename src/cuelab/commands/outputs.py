"""Where a verb's results go: to the terminal, down a pipe as CSV, or into files."""

import glob
import sys
from pathlib import Path

import pandas as pd

import cuelab
from cuelab.datasets import export
from cuelab.datasets.disk import write_atomically
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.records import Record
from cuelab.modelcore.trials import Trials

FIGURES = (".svg", ".pdf", ".png")
KINDS = (".csv", ".xlsx", *FIGURES, ".html", ".cuelab")


def check(files: list[str], sources: list[str]) -> None:
    """Before the work, so that neither it nor the data are lost to a slip in a name."""
    names = [str(Path(source).expanduser()) for source in sources]
    # On Windows it is not the shell that expands a glob.
    read = {Path(each).resolve() for name in names for each in (name, *glob.glob(name, recursive=True))}  # noqa: PTH207
    for file in files:
        if Path(file).suffix.lower() not in KINDS:
            raise ValueError(f"cuelab cannot write {file}. End the name in one of: {', '.join(KINDS)}.")
        if Path(file).expanduser().resolve() in read:
            raise ValueError(f"Writing {file} would replace the data that this command reads. Give -o another name.")


def deliver(results: list[Record], files: list[str], data: Trials | None) -> None:
    if not files and sys.stdout.isatty():
        print(*results, sep="\n\n")
        return
    if not files:
        tables = _tables(results)
        sys.stdout.write(export.csv_text(next(iter(tables.values()), pd.DataFrame()), "\n"))
        if others := list(tables)[1:]:
            print(f"A pipe gets only the first table. Use -o to write {', '.join(others)} too.", file=sys.stderr)
    if results[0].note:
        print(results[0].note, file=sys.stderr)
    for path in map(Path, files):
        written = _write(path, results, results[0] if isinstance(results[0], Trials) else data)
        print(f"Wrote {', '.join(map(str, written))}", file=sys.stderr)


def _tables(results: list[Record]) -> dict[str, pd.DataFrame]:
    return {
        type(result).__name__.lower() if name == "results" else name: frame
        for result in results
        for name, frame in result.tables().items()
    }


def _write(path: Path, results: list[Record], data: Trials | None) -> list[Path]:
    kind = path.suffix.lower()
    if kind in (".csv", ".xlsx"):
        return export.save_tables(_tables(results), path)
    if kind == ".html":
        cuelab.report(path, *results)
    elif kind == ".cuelab":
        if data is None:
            raise ValueError("A saved analysis holds trials, and this command has none. Write .csv or .html instead.")
        fits = [result for result in results if isinstance(result, Fit)]
        cuelab.save(path, data, [*fits, *getattr(results[0], "fits", {}).values()])
    else:
        return _write_figures(path, results)
    return [path]


def _write_figures(path: Path, results: list[Record]) -> list[Path]:
    from cuelab.components.plots import charts_of
    from cuelab.components.plots.static import render

    if not (charts := [chart for result in results for chart in charts_of(result)]):
        raise ValueError("This result has no plot. Write it as .csv or .xlsx.")
    files = [path.with_stem(f"{path.stem}-{i + 1}") if i else path for i in range(len(charts))]
    for file, chart in zip(files, charts, strict=True):
        write_atomically(file, render(chart, path.suffix[1:].lower()))
    return files
