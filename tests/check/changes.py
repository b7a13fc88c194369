"""A repository with a change in it, checked in this process."""

import subprocess

from twinwatch.commands.check import check
from twinwatch.commands.request import open_request
from twinwatch.output.check import check_document

GUARD = "        if amount < 0:\n            raise ValueError(code)\n"
STORE = "        prices[code] = convert"


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


def guarded(prices):
    return edited(prices, STORE, GUARD + STORE)


class Work:
    def __init__(self, repo):
        self.repo = repo

    def check(self, base="HEAD", staged=False, path=".", **settings):
        return check_document(check(open_request(self.repo.root / path, settings), base, staged=staged))

    def change(self, before, after, **settings):
        self.repo.commit(before)
        self.repo.write(after)
        return self.check(**settings)

    def apply(self, patch):
        done = subprocess.run(["git", "apply"], cwd=self.repo.root, input=patch.encode(), capture_output=True)
        assert done.returncode == 0, done.stderr

    def read(self, path):
        return (self.repo.root / path).read_bytes().decode()


def new_copies(document):
    return [[copy["path"] for copy in finding["copies"] if copy["new"]] for finding in document["findings"]]


def missed(document):
    return [copy for twin in document["missed_twins"] for copy in twin["missed"]]
