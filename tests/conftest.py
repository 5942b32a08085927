import pytest
from hypothesis import settings
from support import shared

import cuelab

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def public(monkeypatch):
    """Loads a public data set from the shared copy."""
    monkeypatch.setenv("CUELAB_DATA", str(shared("data/originals")))
    return cuelab.datasets.load


@pytest.fixture(scope="session")
def learners():
    return cuelab.simulate("alcove", cuelab.tasks.diagnosis(trials=240), 8, learning_rate=0.4, c=1.5)
