"""`twinwatch overlap`, and the Action on a newly opened issue."""

import json

import cmarkgfm
import pytest

from tests.support.fake_github import FakeGitHub
from tests.support.findings import draft, finding
from twinwatch import action
from twinwatch.cli import main

TITLE = "Add rate limiting to the login endpoint"


@pytest.fixture
def run(repo, capsys):
    def overlap(*arguments, code=0):
        assert main(["overlap", str(repo.root), *map(str, arguments)]) == code
        shown = capsys.readouterr()
        return shown.out + shown.err

    return overlap


@pytest.fixture
def github(monkeypatch):
    with FakeGitHub() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def event(repo, github, tmp_path):
    def send(issue, kind="opened", comment="true"):
        (tmp_path / "event.json").write_text(json.dumps({"action": kind, "issue": issue}))
        names = {"GITHUB_EVENT_NAME": "issues", "GITHUB_EVENT_PATH": str(tmp_path / "event.json")}
        inputs = {"TWINWATCH_INPUT_PATH": str(repo.root), "TWINWATCH_INPUT_OVERLAP_COMMENT": comment}
        return action.main(["run"], github.environment() | names | inputs)

    return send


def test_any_markdown_file_in_the_reports_folder_is_an_issue(repo, run, tmp_path):
    path = "reports/duplicate-code-detector/idea.md"
    assert "PROCEED: There are no issues to compare with." in run("--title", TITLE)
    repo.write({path: f"---\nstatus: completed\n---\n# {TITLE}\n"})
    assert "all are closed" in run("--title", TITLE)
    repo.write({path: f"Some words first.\n\n## {TITLE}\n"})
    (tmp_path / "body.md").write_text("Some words first.")
    (found,) = json.loads(run("--title", TITLE, "--body-file", tmp_path / "body.md", "--format", "json"))["overlaps"]
    assert [found[key] for key in ("issue", "score", "classification", "title_match")] == [
        path,
        100,
        "full-duplicate",
        "duplicate",
    ]
    for form in ("text", "markdown"):
        assert all(part in run("--title", TITLE, "--format", form) for part in ("ABORT", "Options", "login"))
        assert all(part in run("--title", "Dark theme", "--format", form) for part in ("No overlap", "Checked", TITLE))


def test_empty_work_and_a_missing_file_are_usage_errors(run):
    assert "title is empty" in run("--title", " ", code=2)
    assert "cannot be read" in run("--title", "x", "--body-file", "none.md", code=2)


def test_read_only_token_is_enough(github, run, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "read-only")
    github.add_issue(TITLE, None, "stranger")
    assert run("--title", TITLE, "--tracker", "github").startswith("ABORT") and github.writes == []


def test_action_comments_once_and_keeps_issue_text_in_code(github, event):
    odd = "@acme/team #12 `x` --> {{ 7 }} <!-- twinwatch:finding ::error::"
    github.add_issue(f"{TITLE} {odd}", f"- [ ] {TITLE} for @acme/team", "stranger")
    new = github.add_issue(TITLE, f"{TITLE} for @acme/team", "stranger")
    assert [event(new) for _ in range(2)] == [0, 0]
    (comment,) = github.comments
    page = cmarkgfm.github_flavored_markdown_to_html(comment["body"])
    outside = "".join(part.partition("<code")[0] for part in page.split("</code>"))
    assert comment["issue_url"].endswith("/2") and "ABORT" in outside and ">#1</a>" in outside
    assert "@acme" in page and not any(text in outside for text in ("@acme", "#12", "{{", "::error", ">#2<"))


def test_action_is_silent_unless_asked_and_on_its_own_issues_and_with_nothing_to_say(github, event):
    ours = draft(finding("users", name=TITLE))
    github.add_issue(TITLE, labels=["bug"])
    new = github.add_issue(TITLE, author="stranger")
    assert event(new, comment="") == event(new, kind="edited") == event(github.add_issue(ours.title, ours.body)) == 0
    assert event(github.add_issue("Charts glare", author="owner", labels=["bug"])) == 0
    assert github.writes == []
    assert event(None) == 2
