from functools import partial

import pytest

from tests.support.shop import SHOP, similar


@pytest.fixture
def search(repo, capsys):
    repo.commit(SHOP)
    return partial(similar, capsys, repo.root)
