import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT

FOLDERS = ("components", "datasets", "modelcore")


def test_the_wheel_holds_every_module_and_data_file(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__py*"))
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, source], check=True, capture_output=True)
    expected = {path.relative_to(source) for folder in FOLDERS for path in (source / folder).rglob("*.*")}
    expected |= {path.relative_to(source / "src/cuelab") for path in (source / "src/cuelab").glob("*.*")}
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    assert {f"cuelab/{path.as_posix()}" for path in expected} <= packed
    assert all(name.startswith("cuelab") for name in packed)


def test_nothing_that_draws_is_imported_until_something_is_drawn():
    script = """
import sys, cuelab
cuelab.fit("cmp", cuelab.simulate("cmp", cuelab.tasks.weather(), 1)).to_frame()
cuelab.datasets.published_curve()
assert not {"panel", "bokeh", "holoviews"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.ipynb")), ids=lambda path: path.name)
def test_example_notebooks_run(path, tmp_path):
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("application/vnd.holoviews_exec.v0+json" in output.get("data", {}) for output in outputs)
    assert not [output for output in outputs if output.get("name") == "stderr"]
