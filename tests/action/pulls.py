"""A pull request as GitHub presents it to a workflow: a merge commit at depth 1, and an event."""

import shutil

from tests.support.repos import Repo


class PullRequest:
    number = 1

    def __init__(self, folder, files):
        self.origin, self.checkout = Repo(folder / "demo"), folder / "checkout"
        self.first_base = self.base = self.head = self.origin.commit(files)
        self.origin.git("branch", "topic")

    def push(self, files):
        self.origin.git("switch", "-q", "topic")
        self.head = self.origin.commit(files)

    def advance_base(self, files):
        self.origin.git("switch", "-q", "main")
        self.base = self.origin.commit(files)

    def check_out(self, ref="refs/pull/1/merge"):
        """What actions/checkout does. Gives the commit."""
        self.origin.git("switch", "-q", "--detach", "main")
        self.origin.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
        self.origin.git("update-ref", "refs/pull/1/merge", "HEAD")
        shutil.rmtree(self.checkout, ignore_errors=True)
        clone = Repo(self.checkout)
        clone.git("remote", "add", "origin", self.origin.root.as_uri())
        clone.git("fetch", "-q", "--no-tags", "--depth=1", "origin", f"+{ref}:refs/remotes/pull/1/merge")
        clone.git("switch", "-q", "--detach", "refs/remotes/pull/1/merge")
        return clone.git("rev-parse", "HEAD")

    def event(self, action="synchronize", owner="owner"):
        def side(ref, commit, owner):
            repository = {"full_name": f"{owner}/demo", "fork": owner != "owner", "owner": {"login": owner}}
            return {"label": f"{owner}:{ref}", "ref": ref, "sha": commit, "repo": repository}

        # GitHub leaves base.sha as it was when the pull request was opened.
        sides = {"base": side("main", self.first_base, "owner"), "head": side("topic", self.head, owner)}
        pull = {"number": self.number, "state": "open", "draft": False, "title": "A change", "user": {"login": owner}}
        return {
            "action": action,
            "number": self.number,
            "pull_request": pull | sides | {"merge_commit_sha": None},
            "repository": {"full_name": "owner/demo", "default_branch": "main"},
            "sender": {"login": owner},
        }
