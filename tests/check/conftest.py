import pytest

from tests.check.changes import Work


@pytest.fixture
def work(repo):
    return Work(repo)
