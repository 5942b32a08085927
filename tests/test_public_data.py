import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest
from support import free_port, shared

import cuelab
from cuelab.datasets import public as sources
from cuelab.modelcore import work

NAME, CONTENT = "speekenbrink2008", b"not really R data" * 1000


@pytest.mark.parametrize("name", sources.PUBLIC)
def test_equals_the_tidy_table(name, public, monkeypatch, tmp_path):
    monkeypatch.setenv("CUELAB_CACHE", str(tmp_path))
    sources._parse.cache_clear()
    pd.testing.assert_frame_equal(public(name).to_frame(), pd.read_csv(shared(f"data/{name}.csv")))
    assert "GPL" in public(name).credit


@pytest.fixture
def host(monkeypatch, tmp_path):
    """A loopback server in place of GitHub. Gives the file that it serves."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    stand_in = replace(sources.PUBLIC[NAME], path="served.rda", sha256=hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setitem(sources.PUBLIC, NAME, stand_in)
    monkeypatch.setattr(sources, "HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("CUELAB_DATA", str(tmp_path / "data"))
    yield tmp_path / "served.rda"
    server.shutdown()
    server.server_close()


def test_downloads_once_with_progress(host):
    host.write_bytes(CONTENT)
    shares = []
    with work.watching(report=lambda label, share: shares.append(share)):
        assert sources._fetch(NAME).read_bytes() == CONTENT
    assert shares[-1] == 1 and len(set(shares)) > 2
    host.unlink()
    assert sources._fetch(NAME).read_bytes() == CONTENT


def test_a_damaged_download_is_discarded(host):
    host.write_bytes(CONTENT[1:])
    with pytest.raises(cuelab.DataError, match="checksum"):
        cuelab.datasets.load(NAME)
    assert not list((host.parent / "data").iterdir())


def test_offline_says_what_to_do(host, monkeypatch):
    monkeypatch.setattr(sources, "HOST", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(cuelab.DataError, match=r"online.*CUELAB_DATA"):
        cuelab.datasets.load(NAME)


def test_published_curves_ship_with_the_package():
    curves = {name: cuelab.datasets.published_curve(name) for name in cuelab.datasets.published_curves()}
    assert {len(curve.to_frame()) for curve in curves.values()} == {8}
    assert curves["two_bit_taught"].accuracy[3] == 0.72
