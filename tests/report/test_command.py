"""`twinwatch report` on real repositories, from the command line to the tracker."""

import json
import re

import pytest

from tests.support.fake_github import FakeGitHub
from tests.support.github_proxy import Reply
from tests.support.repos import case_files, twinwatch
from twinwatch.cli import main
from twinwatch.model import NOTHING_TO_SCAN

WRITTEN, NOW = "2026-03-01T09:00:00Z", "2026-03-01T12:00:00Z"
REPORTS = "reports/duplicate-code-detector"


@pytest.fixture
def project(repo):
    """Four findings, no two of which share a file."""
    cases = ("renamed-python", "renamed-go", "renamed-java", "renamed-ruby")
    repo.commit({path: data for case in cases for path, data in case_files(case).items()}, when=WRITTEN)
    return repo


@pytest.fixture
def run(repo, capsys):
    def report(*arguments, code=0):
        exit_code = main(["report", str(repo.root), "--now", NOW, "--jobs", "1", *map(str, arguments)])
        shown = capsys.readouterr()
        assert exit_code == code, shown.err
        return shown

    return report


@pytest.fixture
def github(monkeypatch):
    with FakeGitHub() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


def document(run, *arguments):
    return json.loads(run("--format", "json", *arguments).out)


def rules(result):
    return sorted(skip["rule"] for skip in result["skipped"])


@pytest.mark.parametrize("tracker", ["local", "github"])
def test_three_issues_a_run_and_none_twice(project, run, github, tracker):
    first, second, third = (document(run, "--tracker", tracker) for _ in range(3))
    assert [each["finding"] for each in first["opened"]] == [each["id"] for each in first["findings"][:3]]
    assert (first["skipped"], first["closed"]) == (
        [{"finding": first["findings"][3]["id"], "rule": "limit", "issue": None}],
        [],
    )
    assert (len(second["opened"]), third["opened"], rules(third)) == (1, [], ["recency"] * 4)
    issues = {each["finding"]: each["issue"] for each in first["opened"] + second["opened"]}
    assert {each["finding"]: each["issue"] for each in third["skipped"]} == issues
    local = [path.relative_to(project.root).as_posix() for path in project.root.glob(f"{REPORTS}/*")]
    assert sorted(issues.values()) == sorted(local + [issue["number"] for issue in github.issues])


def test_open_report_holds_its_finding_after_months_a_rename_and_an_edit(repo, run):
    files = case_files("renamed-python")
    repo.commit(files, when=WRITTEN)
    (opened,) = document(run)["opened"]
    moved = {
        f"store/new_{n}.py": b"import os\n\n" + data.replace(b".upper()", b".casefold().title()")
        for n, data in enumerate(files.values())
    }
    repo.commit(dict.fromkeys(files) | moved, when="2026-09-01T09:00:00Z")
    later = document(run, "--now", "2026-09-02", "--all")
    assert later["findings"][0]["id"] != opened["finding"]
    assert [(skip["rule"], skip["issue"]) for skip in later["skipped"]] == [("open", opened["issue"])]


def test_skip_names_the_issue_that_the_same_run_opened(repo, run):
    pair, other = case_files("renamed-javascript"), case_files("three-short-copies")
    (first, second), (third, *rest) = pair.values(), other.values()
    repo.commit({"a.js": first + third, "b.js": second, "c.js": rest[0], "d.js": rest[1]}, when=WRITTEN)
    result = document(run, "--min-worth", 0)
    assert [(skip["rule"], skip["issue"]) for skip in result["skipped"]] == [("cooldown", result["opened"][0]["issue"])]


@pytest.mark.parametrize("tracker", ["local", "github"])
def test_dry_run_shows_the_issues_and_writes_nothing(project, run, github, tracker):
    planned = document(run, "--tracker", tracker, "--dry-run")["opened"]
    for form in ("text", "markdown"):
        assert run("--tracker", tracker, "--dry-run", "--format", form).out.count("## Implementation Checklist") == 3
    assert github.writes == [] and not (project.root / "reports").exists()
    document(run, "--tracker", tracker)
    written = "".join(
        [path.read_text() for path in project.root.glob(f"{REPORTS}/*")] + [i["body"] for i in github.issues]
    )
    assert [(each["issue"], each["body"] in written) for each in planned] == [(None, True)] * 3


def test_committed_lines_are_linked_at_the_commit_and_edited_ones_are_not(repo, run, github):
    files = case_files("renamed-python")
    commit = repo.commit(files, when=WRITTEN)
    repo.write({"shop/costs.py": b"\n" + files["shop/costs.py"]})
    run("--tracker", "github")
    links = re.findall(r"\]\((.*?)#L\d+-L\d+\)", github.issues[0]["body"])
    assert set(links) == {f"https://github.example/owner/demo/blob/{commit}/shop/prices.py"}


def test_nothing_to_scan_is_said_in_the_exact_words(project, run):
    late = ("--now", "2027-01-01")
    for form in ("text", "markdown"):
        assert tuple(run(*late, "--format", form)) == (f"{NOTHING_TO_SCAN}\n", "")
    for form in ("json", "ndjson"):
        assert run(*late, "--format", form).err == f"{NOTHING_TO_SCAN}\n"
    result = document(run, *late)
    assert result["findings"] == result["opened"] == result["skipped"] == result["closed"] == []
    assert not (project.root / "reports").exists()


def test_every_format_names_the_rule_and_the_issue(project, run, github):
    run("--tracker", "github")
    for form in ("text", "markdown"):
        shown = run("--tracker", "github", "--max-issues", 0, "--format", form).out
        assert all(word in shown for word in ("recency", "#1", "#3", "limit", "shop/costs.py:"))
    lines = [json.loads(line) for line in run("--tracker", "github", "--format", "ndjson").out.splitlines()]
    assert [line["issue"] for line in lines if "issue" in line] == [4, 1, 2, 3]


def test_file_names_cannot_command_a_terminal_or_a_runner(repo, run):
    names = ("::error::a\n::error::b\x1b[2J.py", "##[error]c\udcff.py")
    repo.commit(dict(zip(names, case_files("renamed-python").values(), strict=True)), when=WRITTEN)
    for arguments in (["--dry-run"], [], []):
        shown = run(*arguments).out
        assert "::error::" in shown or "[error]" in shown
        assert not re.search(r"^\s*::|##\[|\x1b", shown, re.MULTILINE)


def test_template_that_fails_on_the_last_issue_leaves_none_written(project, run, tmp_path):
    last = document(run, "--dry-run")["opened"][-1]["finding"]
    (tmp_path / "issue.md.j2").write_text(f"{{{{ typo if id == '{last}' else name }}}}")
    assert "'typo' is undefined" in run("--templates", tmp_path, code=2).err
    assert not (project.root / "reports").exists()


def test_broken_template_and_missing_token_are_told_even_with_nothing_to_scan(project, run, tmp_path):
    (tmp_path / "issue.md.j2").write_text("{{ typo }}")
    assert "line 1" in run("--now", "2027-01-01", "--templates", tmp_path, code=2).err
    assert "GITHUB_TOKEN is not set" in run("--now", "2027-01-01", "--tracker", "github", code=2).err


def test_run_that_fails_midway_names_what_it_opened_and_the_next_finishes_it(project, run, github):
    github.fail("POST .*/issues$", Reply(502), skip=1)
    assert "this run opened #1" in run("--tracker", "github", code=3).err
    run("--tracker", "github")
    assert len({issue["title"] for issue in github.issues}) == len(github.issues) == 3


def test_read_only_token_gets_one_message_and_exit_code_3(project, github):
    done = twinwatch("report", project.root, "--all", "--tracker", "github", env=github.environment("read-only"))
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (3, "", 1)
    assert "issues: write" in done.stderr and not github.issues and not github.labels


def test_damaged_report_is_named_on_stderr_and_the_run_goes_on(project, run):
    damaged = document(run)["opened"][0]["issue"]
    (project.root / damaged).write_bytes(b"\xff\x00")
    assert f"warning: {damaged} is damaged" in run().err
    assert (project.root / damaged).read_bytes() == b"\xff\x00"
