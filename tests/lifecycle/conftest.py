"""A repository and a tracker in which days pass, with what people do to issues behind twinwatch's back."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.fake_github import FakeGitHub
from twinwatch.cli import main

START = datetime(2026, 3, 1, 12, tzinfo=UTC)


class Story:
    """Issues are numbered from 1, on either tracker."""

    def __init__(self, repo, capsys):
        self.repo, self.root, self._capsys = repo, repo.root, capsys
        self.now = START

    def wait(self, days):
        self.now += timedelta(days=days)

    def commit(self, files):
        self.wait(1 / 24)
        return self.repo.commit(files, when=self.now.isoformat())

    def text(self, command, *arguments, code=0):
        self.wait(1 / 1440)
        flags = ["--tracker", self.name, "--now", self.now.isoformat()]
        exit_code = main([*command.split(), str(self.root), *map(str, arguments), *flags])
        self.shown = self._capsys.readouterr()
        assert exit_code == code, self.shown.err
        return self.shown.out

    def run(self, command, *arguments):
        return json.loads(self.text(command, *arguments, "--format", "json"))

    def report(self, *arguments):
        return self.run("report", *arguments)

    def rules(self, *arguments):
        """What a run did with each finding."""
        result = self.report(*arguments)
        return ["opened"] * len(result["opened"]) + [skip["rule"] for skip in result["skipped"]]

    def states(self):
        return [issue["state"] for issue in self.run("issues list")["issues"]]

    def visible(self, number):
        return re.sub("<!-- twinwatch.*?-->", "", self.body(number))


class LocalStory(Story):
    name = "local"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._paths = []

    def reference(self, number):
        known = [self.root / issue["issue"] for issue in self.run("issues list")["issues"]] * (
            number > len(self._paths)
        )
        self._paths += [path for path in known if path not in self._paths]
        return self._paths[number - 1].relative_to(self.root).as_posix()

    def body(self, number):
        return (self.root / self.reference(number)).read_bytes().decode()

    comments = body

    def edit(self, number, change):
        (self.root / self.reference(number)).write_bytes(change(self.body(number)).encode())

    def set(self, number, status):
        self.edit(number, lambda text: re.sub(r"status: \w+", f"status: {status}", text, count=1))

    def contents(self):
        return {path.name: path.read_bytes() for path in self.root.glob("reports/*/*")}


class GitHubStory(Story):
    name = "github"

    def __init__(self, repo, capsys, server):
        super().__init__(repo, capsys)
        self.server = server

    def wait(self, days):
        super().wait(days)
        self.server.now = self.now

    def reference(self, number):
        return number

    def body(self, number):
        return self.server.entries[number - 1]["body"]

    def comments(self, number):
        return "\n".join(each["body"] for each in self.server.comments if each["issue_url"].endswith(f"/{number}"))

    def edit(self, number, change):
        self.server.entries[number - 1]["body"] = change(self.body(number))

    def set(self, number, status):
        if status == "open":
            self.server.entries[number - 1].update(
                state="open", state_reason="reopened", closed_at=None, closed_by=None
            )
        else:
            self.server.close_issue(number, "not_planned" if status == "declined" else status)

    def contents(self):
        issues = [(each["title"], each["body"], each["state"], each["state_reason"]) for each in self.server.entries]
        return issues, [(each["issue_url"], each["body"]) for each in self.server.comments]


@pytest.fixture
def local(repo, capsys):
    return LocalStory(repo, capsys)


@pytest.fixture
def github(repo, capsys, monkeypatch):
    with FakeGitHub() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield GitHubStory(repo, capsys, server)


@pytest.fixture(params=["local", "github"])
def story(request):
    return request.getfixturevalue(request.param)
