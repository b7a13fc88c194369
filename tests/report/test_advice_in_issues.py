"""What takes a repository to say: where the latest copy came from, and which findings get no issue."""

import json
from dataclasses import replace

import pytest

from tests.support.code import COSTS, PRICES, findings, function, steps
from tests.support.findings import draft, finding
from twinwatch.commands.report import report
from twinwatch.commands.request import open_request
from twinwatch.commands.scan import analyse
from twinwatch.output.markdown import phrase
from twinwatch.output.report import report_document


def drafted(root):
    return report(open_request(root, {"all": True, "dry-run": True, "min-worth": 0}))


def body(root):
    return drafted(root).opened[0].draft.body


def test_the_summary_names_the_commit_that_made_the_latest_copy_and_not_a_later_edit(repo):
    repo.commit({"b.py": COSTS}, when="2020-01-01T00:00:00Z")
    made = repo.commit({"a.py": PRICES}, when="2020-02-01T00:00:00Z")
    repo.commit({"b.py": COSTS.replace('"#"', '";"')})
    assert f"dates the latest copy, `load_prices`, to commit {made[:10]} of 2020-02-01" in body(repo.root)


def test_copies_of_one_commit_have_no_latest(repo):
    made = repo.commit({"a.py": PRICES, "b.py": COSTS})
    assert f"dates both copies to commit {made[:10]}" in body(repo.root)


def test_no_commit_is_named_for_an_uncommitted_copy_or_where_a_shallow_clone_ends(repo, tmp_path):
    repo.commit({"a.py": PRICES})
    repo.write({"b.py": COSTS})
    assert "git blame" not in body(repo.root)
    repo.commit({"b.py": COSTS})
    repo.commit({"notes.txt": "later"})
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    assert "git blame" in body(repo.root)
    assert "git blame" not in body(tmp_path / "shallow")


def test_a_finding_with_no_action_is_skipped_as_minor_with_its_reason(repo):
    def numbered(start):
        lines = (f"    x = step{n}(x, {start + n}) if ready{n}(y, {start - n}) else y\n" for n in range(12))
        return function("f", "".join(lines))

    repo.commit({"a.py": numbered(100), "b.py": numbered(500)})
    document = json.loads(json.dumps(report_document(drafted(repo.root))))
    [skip] = document["skipped"]
    assert (document["opened"], skip["rule"]) == ([], "minor") and "differ at too many places" in skip["reason"]


def test_a_scan_calls_copies_exact_only_when_their_surroundings_agree(repo):
    def kinds():
        with analyse(open_request(repo.root, {"all": True})) as analysis:
            return [each.kind for each in analysis.scan.findings]

    repo.commit({"a.py": "@admin\n" + PRICES, "b.py": "@admin\n" + PRICES})
    assert kinds() == ["exact"]
    repo.commit({"b.py": "@cached\n" + PRICES})
    assert kinds() == kinds() == ["structural"]


def test_the_issue_says_what_raised_and_what_lowered_the_finding():
    about = replace(
        finding("users", "a.py", "b.py"), raised=("long", "new"), lowered=("apart",), notes=("apart", "hot")
    )
    assert "- Raised by: long; new\n- Lowered by: apart\n- Ranking: hot\n" in draft(about).body


def test_copies_that_drifted_rank_higher_with_no_rough_count_told_as_a_fact():
    [about] = findings({"a.py": PRICES, "b.py": COSTS.replace("    return", "    audit()\n    return")})
    assert about.impact > about.worth and "- Ranking:" not in draft(about).body


def edited(lines):
    return function(
        "f", "".join(steps(1, n).replace("else y", "else z" if n in lines else "else y") for n in range(16))
    )


@pytest.mark.parametrize(
    "later",
    [[{"a.py": edited(range(10))}], [{"b.py": edited(range(5))}, {"b.py": edited(range(11))}]],
    ids=["the older copy was mostly rewritten", "few lines of the later copy are left"],
)
def test_no_commit_is_named_that_most_lines_do_not_bear_out(repo, later):
    for month, files in enumerate([{"a.py": edited(())}, {"b.py": edited(())}, *later], 1):
        repo.commit(files, when=f"2020-0{month}-01T00:00:00Z")
    assert "git blame" not in body(repo.root)


def test_a_formatter_does_not_count_as_the_maker_of_a_copy(repo):
    made = repo.commit({"a.py": PRICES, "b.py": COSTS})
    repo.write({"b.py": COSTS.replace('"', "'").replace(" = ", " = \\\n ")})
    repo.git("commit", "-qam", "Reformat with black")
    assert f"dates both copies to commit {made[:10]}" in body(repo.root)


def test_a_row_of_functions_is_not_headed_by_its_first(repo):
    def row(name, mark):
        shared = [function(f"{name}{n}", steps(12, 20 * n)) for n in range(3)]
        rest = [function(f"own{n}", steps(30, 100 * (n + 9 * ord(name)))) for n in range(5)]
        return "".join([*shared[:2], mark, shared[2], *rest])

    repo.commit({"a.py": row("a", "@cached\n"), "b.py": row("b", "")})
    opened = drafted(repo.root).opened[0].draft
    assert opened.finding.copies[0].scope == "functions"
    assert "| `a.py` | `b.py` |" in opened.body and "`@cached`" in opened.body


def test_a_copy_has_the_date_that_blame_prints(repo):
    repo.commit({"a.py": PRICES, "b.py": COSTS}, when="2020-03-09T00:00:00Z")
    repo.git("commit", "-q", "--amend", "--no-edit", "--date=2020-03-01T21:00:00-0700")
    assert " of 2020-03-01" in body(repo.root)


def test_a_quoted_message_in_a_title_is_plain_text():
    assert phrase('reporting "Delete the view" in a.py') == 'reporting "Delete the view" in a.py'


def test_old_lines_are_not_dated_by_a_new_copy_that_differs_in_white_space(repo):
    old = function("f", steps(16))
    repo.commit({"a.py": old}, when="2020-01-01T00:00:00Z")
    # Without regard to white space, git takes the first for the old function and the second for a new one.
    new = old.replace(" = ", "  =  ")
    repo.commit({"a.py": new + old.replace("def f", "def g")}, when="2020-02-01T00:00:00Z")
    assert "dates the latest copy, `g`" not in body(repo.root)


def test_a_later_commit_of_one_rebase_does_not_count_as_an_earlier_one(repo):
    repo.commit({"a.py": edited(())}, when="2020-01-01T00:00:00Z")
    for hour, files in enumerate([{"b.py": edited(())}, {"a.py": edited(range(10))}]):
        repo.write(files)
        repo.git("add", "-A")
        repo.git("commit", "-qm", "Change", f"--date=2020-02-01T0{hour}:00:00Z", when="2020-03-01T00:00:00Z")
    assert "git blame" not in body(repo.root)
