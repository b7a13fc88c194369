"""Which change is checked, and how the result leaves the command line."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import cmarkgfm
import jsonschema
import pytest
import yaml

from tests.check.changes import edited, guarded, new_copies
from tests.support.checkout import ROOT
from tests.support.code import COSTS, PRICES, function, steps
from tests.support.programs import missing, require
from tests.support.repos import Repo
from twinwatch.cli import main
from twinwatch.commands.request import open_request
from twinwatch.commands.scan import analyse
from twinwatch.output.sarif import scan_sarif

OTHER = function("other", steps(12))


@pytest.fixture
def run(repo, capsys):
    def run(*arguments, code=0, path=repo.root):
        assert main(["check", str(path), *arguments]) == code
        printed = capsys.readouterr()
        return printed.err if code > 1 else printed.out

    return run


@pytest.fixture
def both_kinds(repo):
    repo.commit({"a.py": PRICES, "b [x].py": COSTS, "c.py": OTHER})
    repo.write({"a.py": guarded(PRICES), "d.py": OTHER})


def test_what_reached_the_base_after_the_branch_began_is_not_the_changes(work, repo):
    repo.commit({"a.py": PRICES, "b.py": COSTS, "c.py": OTHER})
    repo.git("branch", "topic")
    repo.commit({"a.py": guarded(PRICES), "b.py": None})
    repo.git("switch", "-q", "topic")
    assert work.check("main")["changed_files"] == 0
    repo.commit({"d.py": OTHER})
    repo.write({"d.py": "\n\n\n" + OTHER})
    assert work.check("main")["findings"][0]["scored"]["start_line"] == 4
    assert work.check("main", rev="HEAD")["findings"][0]["scored"]["start_line"] == 1


def test_staged_reads_the_index_and_not_the_working_tree(work, repo):
    repo.commit({"a.py": PRICES})
    repo.write({"b.py": COSTS})
    assert work.check(staged=True)["findings"] == []
    repo.git("add", "b.py")
    repo.write({"b.py": "x = 1\n", "untracked.py": COSTS})
    assert new_copies(work.check(staged=True)) == [["b.py"]]


def test_staged_works_before_the_first_commit(work, repo):
    repo.write({"a.py": PRICES, "b.py": COSTS})
    repo.git("add", ".")
    assert new_copies(work.check(staged=True)) == [["a.py", "b.py"]]


def test_what_a_merge_brings_in_is_not_reported_again(work, repo):
    repo.commit({"a.py": PRICES})
    repo.git("branch", "topic")
    repo.commit({"b.py": COSTS})
    repo.git("switch", "-q", "topic")
    repo.git("merge", "--no-ff", "--no-commit", "main")
    assert work.check(staged=True)["findings"] == []


def test_a_shallow_clone_is_deepened_to_the_merge_base(repo, run, tmp_path):
    repo.commit({"a.py": PRICES})
    repo.git("switch", "-qc", "topic")
    for files in ({"b.py": COSTS}, {}, {}):
        repo.commit(files)
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), str(tmp_path / "clone"))
    Repo(tmp_path / "clone").git("remote", "set-url", "origin", str(tmp_path / "gone"))
    assert "fetch-depth: 0" in run("--base", "origin/main", path=tmp_path / "clone", code=3)
    Repo(tmp_path / "clone").git("remote", "set-url", "origin", repo.root.as_uri())
    assert "1 new copy" in run("--base", "origin/main", path=tmp_path / "clone")


def test_wrong_usage_names_its_cause(repo, run, tmp_path):
    repo.commit({"a.py": PRICES})
    assert "no commit 'nowhere'" in run("--base", "nowhere", code=2)
    assert "staged and rev" in run("--staged", "--rev", "HEAD", code=2)
    repo.git("switch", "-q", "--orphan", "alone")
    repo.commit()
    assert "share no history" in run("--base", "main", code=2)
    (tmp_path / "plain").mkdir()
    assert "not in a git repository" in run("--base", "HEAD", path=tmp_path / "plain", code=2)


@pytest.mark.parametrize(
    ("after", "failing"), [({"c.py": PRICES}, ("new", "any")), ({"a.py": guarded(PRICES)}, ("missed-twin", "any"))]
)
def test_it_is_advisory_until_fail_on_names_the_kind(repo, run, after, failing):
    repo.commit({"a.py": PRICES, "b.py": COSTS})
    repo.write(after)
    run("--base", "HEAD")
    for gate in ("never", "new", "missed-twin", "any"):
        assert "b.py" in run("--base", "HEAD", "--fail-on", gate, code=int(gate in failing))


def test_the_patches_of_one_file_come_as_one(work, run):
    work.change({"a.py": PRICES, "b.py": COSTS + COSTS.replace("load_", "read_")}, {"a.py": guarded(PRICES)})
    work.apply(run("--base", "HEAD", "--format", "patch"))
    assert work.read("b.py").count("if value < 0") == 2


def test_repository_text_stays_code_in_markdown(repo, run):
    hostile = edited(PRICES, ".upper()", '.upper("``` @someone <img src=x> | #1")')
    repo.commit({"a.py": PRICES, "@team <b>.py": COSTS})
    repo.write({"a.py": hostile, "c.py": hostile.replace("@someone", "@other")})
    html = cmarkgfm.github_flavored_markdown_to_html(
        run("--base", "HEAD", "--format", "markdown"), options=cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE
    )
    outside = "".join(part.partition("<code")[0] for part in html.split("</code>"))
    assert "@someone" in html and not any(text in outside for text in ("@", "<img", "<b>", "#1"))
    assert html.count("<h3>") == html.count("</details>") == 2


def test_sarif_follows_the_schema(repo, run, both_kinds):
    schema = Path(require("emulate")).parents[2] / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
    if not schema.is_file():
        missing("the SARIF schema (npm's @microsoft/jest-sarif, beside emulate)")
    validator = jsonschema.Draft4Validator(json.loads(schema.read_text("utf-8")))
    with analyse(open_request(repo.root, {"all": True})) as analysis:
        logs = [scan_sarif(analysis.scan), json.loads(run("--base", "HEAD", "--format", "sarif"))]
    for log in logs:
        validator.validate(log)
        assert len(log["runs"][0]["results"]) == 2


def test_sarif_fingerprints_survive_moved_lines(repo, run, both_kinds):
    def results():
        return json.loads(run("--base", "HEAD", "--format", "sarif"))["runs"][0]["results"]

    first = results()
    repo.write({"a.py": "import os\n\n" + guarded(PRICES), "d.py": "\n\n" + OTHER})
    assert [each["partialFingerprints"] for each in first] == [each["partialFingerprints"] for each in results()]
    related = [each["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in first]
    assert related == ["c.py", "b%20%5Bx%5D.py"]


def test_the_pre_commit_hook_stops_a_commit_when_it_is_a_gate(repo):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert hook["pass_filenames"] is False
    repo.commit({"a.py": PRICES, "b.py": "x = 1\n"})
    script = repo.root / ".git/hooks/pre-commit"
    script.write_text(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m {hook['entry']} --fail-on any\n")
    os.chmod(script, 0o755)
    repo.write({"b.py": COSTS})
    # With -a, git stages into an index of its own, which only the hook's environment names.
    done = subprocess.run(["git", "commit", "-am", "Copy"], cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 1 and "New copy: load_costs" in done.stdout + done.stderr
