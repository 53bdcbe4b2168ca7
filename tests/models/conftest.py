import pytest

from silab.models.local.engine import Engine
from silab.models.registry import DEFAULT_MODEL


@pytest.fixture(scope="module")
def default_engine():
    return Engine(DEFAULT_MODEL.removeprefix("local/"))


@pytest.fixture
def engine(default_engine, monkeypatch):
    """The default model, for the local provider too. Loading it takes seconds, so a file's tests share it."""

    def connect(model_id):
        default_engine.abandoned.clear()
        return default_engine

    monkeypatch.setattr("silab.models.local.model.Engine", connect)
    yield default_engine
    default_engine.abandoned.clear()
