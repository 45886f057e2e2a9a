import uuid

import pytest

from tests.generative.stand_in import StandIn


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.fixture
def model():
    """Each has a name of its own, so that no test gets another's cached answers."""
    with StandIn(f"model-{uuid.uuid4().hex}") as stand_in:
        yield stand_in
