"""Each tracker, with what people do to it behind twinwatch's back."""

from itertools import count

import pytest
from github import Auth, Github

from tests.support.emulate import emulate
from tests.support.fake_github import FakeGitHub
from twinwatch.settings import Settings
from twinwatch.trackers import open_tracker
from twinwatch.trackers.github import GitHubTracker
from twinwatch.trackers.github_api import Api, Connection

_repositories = count()


class LocalWorld:
    def __init__(self, root):
        self.root = root
        self.folder = root / "reports" / "duplicate-code-detector"

    def tracker(self, **settings):
        return open_tracker(self.root, Settings(**{"reports_dir": self.folder} | settings), {})

    def write(self, title, body):
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / f"{title}.md").write_text(f"# {title}\n\n{body}", encoding="utf-8")

    def edit(self, reference, change):
        path = self.root / reference
        path.write_bytes(change(path.read_bytes().decode()).encode())

    def close(self, reference, status):
        self.edit(reference, lambda text: text.replace("status: open", f"status: {status}"))


class GitHubWorld:
    def __init__(self, server):
        self.server = server
        self.slept = []

    def tracker(self, token="bot", environment=None, **settings):
        connection = Connection.from_environment(self.server.environment(token) | (environment or {}))
        tracker = GitHubTracker(Api(connection, self.slept.append), Settings(**settings))
        tracker.check()
        return tracker

    def call(self, verb, path, content=None, token="owner"):
        names = self.server.environment(token)
        unpaced = {"seconds_between_requests": None, "seconds_between_writes": None}
        with Github(auth=Auth.Token(names["GITHUB_TOKEN"]), base_url=names["GITHUB_API_URL"], **unpaced) as client:
            path = f"/repos/{self.server.repository}{path}"
            return client.requester.requestJsonAndCheck(verb, path, input=content)[1]

    def write(self, title, body, token="owner"):
        self.call("POST", "/issues", {"title": title, "body": body}, token)

    def edit(self, number, change):
        self.call("PATCH", f"/issues/{number}", {"body": change(self.call("GET", f"/issues/{number}")["body"])})

    def close(self, number, status):
        reason = "not_planned" if status == "declined" else status
        self.call("PATCH", f"/issues/{number}", {"state": "closed", "state_reason": reason})


@pytest.fixture
def local(tmp_path):
    (tmp_path / "repo").mkdir()
    return LocalWorld(tmp_path / "repo")


@pytest.fixture
def fake():
    with FakeGitHub() as server:
        yield GitHubWorld(server)


@pytest.fixture(scope="session")
def emulate_server(tmp_path_factory):
    with emulate(tmp_path_factory.mktemp("emulate")) as server:
        yield server


@pytest.fixture
def emulated(emulate_server):
    emulate_server.start_afresh(f"demo{next(_repositories)}")
    return GitHubWorld(emulate_server)


@pytest.fixture(params=["local", "fake", "emulated"])
def world(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["fake", "emulated"])
def hub(request):
    return request.getfixturevalue(request.param)
