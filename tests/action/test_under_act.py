"""The steps of action.yml, really run."""

import json
import re

from tests.action.act import Act, with_loopback_alone
from tests.action.pulls import PullRequest
from tests.support.code import COSTS, PRICES
from tests.support.fake_github import FakeGitHub
from tests.support.git_server import git_server
from tests.support.repos import Repo, case_files

ACTION = "local/twinwatch@v0"


def record(folder, step="twinwatch"):
    """A step that keeps the Action's outputs, and the state of the job, for the test to read."""
    folder.mkdir(exist_ok=True)
    script = f"""
        printf %s "$OUTPUTS" >{folder}/outputs.json
        cp "$JSON_FILE" {folder}/report.json
        git status --porcelain --ignored >{folder}/status"""
    outputs = f"steps.{step}.outputs"
    return {
        "run": script,
        "env": {"OUTPUTS": f"${{{{ toJSON({outputs}) }}}}", "JSON_FILE": f"${{{{ {outputs}.json-file }}}}"},
    }


@with_loopback_alone
def test_a_daily_run_on_the_default_checkout_opens_an_issue_once(tmp_path):
    origin = Repo(tmp_path / "demo")
    traps = dict.fromkeys(("github.py", "pip.py", "venv.py"), "raise SystemExit('the checkout was imported')\n")
    origin.commit(case_files("renamed-go") | traps, "2020-01-01T00:00:00Z")
    origin.commit(case_files("renamed-python"))
    origin.commit({"notes.txt": "The newest commit changes no source."})
    origin.git("clone", "-q", "--depth=1", origin.root.as_uri(), str(tmp_path / "checkout"))
    label = "$(touch injected) `id` 'x\""
    same_python = 'test "$(command -v python3) $PATH" = "$(cat "$RUNNER_TEMP/before")"'
    steps = [
        {"run": 'echo "$(command -v python3) $PATH" >"$RUNNER_TEMP/before"'},
        {"id": "twinwatch", "uses": ACTION, "with": {"label": f"debt\n{label}"}},
        record(tmp_path / "first"),
        {"id": "again", "uses": ACTION, "with": {"no-cache": True}},
        record(tmp_path / "second", "again"),
        {"run": same_python},
    ]
    with FakeGitHub() as github, git_server(tmp_path, "bot") as server:
        Repo(tmp_path / "checkout").git("remote", "set-url", "origin", f"{server.url}/demo")
        environment = github.environment() | {"GITHUB_SERVER_URL": server.url}
        done = Act(tmp_path / "act").run(tmp_path / "checkout", "schedule", steps, environment)

    assert done.returncode == 0, done.stdout
    [issue] = github.issues
    assert "shop/prices.py" in issue["body"]
    assert {each["name"] for each in issue["labels"]} == {"duplicate-code", "debt", label}
    first, second = (json.loads((tmp_path / run / "outputs.json").read_text()) for run in ("first", "second"))
    assert (first["findings-count"], first["opened-count"], first["issue-numbers"]) == ("1", "1", "[1]")
    assert (second["skipped-count"], second["opened-count"], second["issue-numbers"]) == ("1", "0", "[]")
    assert json.loads((tmp_path / "first/report.json").read_text())["opened"][0]["issue"] == 1
    assert (tmp_path / "second/status").read_text() == ""
    assert "# Duplicate code report" in done.stdout


@with_loopback_alone
def test_the_cache_passes_from_one_commit_to_the_next_and_a_failure_is_annotated(tmp_path):
    repo, act = Repo(tmp_path / "demo"), Act(tmp_path / "act")
    repo.commit(case_files("renamed-python"))
    kept = '"$RUNNER_TEMP/twinwatch-cache/kept"'
    scan = {"uses": ACTION, "with": {"dry-run": True}}
    with FakeGitHub() as github:
        first = act.run(
            repo.root, "workflow_dispatch", [{"run": f"mkdir -p {kept} && touch {kept}/it"}, scan], github.environment()
        )
        assert first.returncode == 0, first.stdout
        repo.commit()
        steps = [scan, {"run": f"test -f {kept}/it"}, {"uses": ACTION, "with": {"max-issues": "many"}}]
        second = act.run(repo.root, "workflow_dispatch", steps, github.environment())

    assert len(list(act.cache.iterdir())) == 2, second.stdout
    assert second.returncode != 0
    assert re.search(r"::error.*max-issues cannot be 'many'", second.stdout), second.stdout
    assert github.writes == []


@with_loopback_alone
def test_a_pull_request_on_the_default_checkout_of_a_private_repository_gets_its_comment(tmp_path):
    pull = PullRequest(tmp_path, {"a.py": PRICES})
    pull.push({"b.py": COSTS})
    pull.check_out()
    steps = [{"id": "twinwatch", "uses": ACTION}, record(tmp_path / "run")]
    with FakeGitHub() as github, git_server(tmp_path, "bot") as server:
        github.add_issue("A change", author="owner", pull_request=True)
        Repo(pull.checkout).git("remote", "set-url", "origin", f"{server.url}/demo")
        environment = github.environment() | {"GITHUB_SERVER_URL": server.url}
        done = Act(tmp_path / "act").run(pull.checkout, "pull_request", steps, environment, pull.event("opened"))

    assert done.returncode == 0, done.stdout
    [comment] = github.comments
    assert "load_costs" in comment["body"] and github.issues == []
    assert re.search(r"::warning .*file=b.py,line=1,endLine=15", done.stdout), done.stdout
    outputs = json.loads((tmp_path / "run/outputs.json").read_text())
    assert (outputs["findings-count"], outputs["missed-twins-count"]) == ("1", "0") and outputs["sarif-file"]
    assert (tmp_path / "run/status").read_text() == ""
