import os
import sys
from datetime import UTC, datetime

import pytest

from twinwatch.errors import UsageError
from twinwatch.repository import open_project

TEXT = "".join(f"line {number}\n" for number in range(1, 21))


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


def on(number):
    return day(number).isoformat()


def changes(repo, since=10, until=None):
    return open_project(repo.root, {}).changes(None, day(since), until and day(until))


def test_the_window_includes_both_of_its_ends(repo):
    ids = [repo.commit({f"{number}.py": str(number)}, on(number)) for number in (9, 10, 12, 13)]
    found = changes(repo, 10, 12)
    assert found.times == {"10.py": day(10), "12.py": day(12)}
    assert [(each.id, each.time, each.paths) for each in found.commits] == [
        (ids[2], day(12), ("12.py",)),
        (ids[1], day(10), ("10.py",)),
    ]


def test_old_work_is_recent_when_it_is_merged(repo):
    repo.commit({"base.py": "base"}, on(1))
    repo.git("switch", "-qc", "side")
    repo.commit({"side.py": "side"}, on(2))
    repo.git("switch", "-q", "main")
    repo.commit({"main.py": "main"}, on(3))
    repo.git("merge", "-q", "--no-edit", "side", when=on(11))
    assert changes(repo).times == {"side.py": day(11)}


def test_an_old_date_does_not_hide_the_recent_commits_behind_it(repo):
    repo.commit({"recent.py": "recent"}, on(11))
    repo.commit({"old.py": "old"}, on(1))
    assert list(changes(repo).times) == ["recent.py"]


def test_a_window_of_many_commits_is_read_to_its_start(repo):
    stamp = int(day(11).timestamp())
    commit = "commit refs/heads/main\ncommitter t <t@example.invalid> {} +0000\ndata 0\nM 644 inline {}.py\ndata 0\n"
    project = open_project(repo.root, {})
    project.git.run("fast-import", input="".join(commit.format(stamp + n, n) for n in range(450)).encode())
    assert len(changes(repo).times) == 450


def test_files_are_known_by_their_present_paths(repo):
    repo.commit({"a.py": TEXT, "gone.py": "gone"}, on(1))
    repo.commit({"a.py": TEXT.replace("line 5\n", "five\n"), "gone.py": "edited"}, on(11))
    repo.git("mv", "a.py", "b.py")
    repo.commit({"gone.py": None}, on(15))
    repo.git("mv", "b.py", "c.py")
    repo.commit({}, on(16))
    assert changes(repo, until=12).times == {"c.py": day(11)}
    assert changes(repo).times == {"c.py": day(16)}
    assert changes(repo).lines(["c.py"]) == {"c.py": [(5, 5)]}
    assert changes(repo, since=14).lines(["c.py"]) == {"c.py": []}


def test_lines_are_numbered_as_in_the_version_that_is_scanned(repo):
    repo.commit({"a.py": TEXT, "same.py": TEXT}, on(1))
    edited = TEXT.replace("line 3\n", "++ b/same.py\n@@ -1 +9 @@\n").replace("line 10\n", "")
    repo.commit({"a.py": edited}, on(11))
    repo.write({"a.py": "first\n" + edited, "new.py": "one\ntwo"})
    repo.git("config", "diff.external", "false")
    repo.git("config", "diff.noprefix", "true")
    found = changes(repo)
    assert found.lines(["a.py", "same.py"]) == {"a.py": [(3, 4), (10, 10)], "same.py": []}
    assert found.lines(["a.py", "new.py"], worktree=True) == {"a.py": [(1, 1), (4, 5), (11, 11)], "new.py": [(1, 2)]}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")
def test_odd_names_in_a_first_commit_have_their_lines(repo):
    names = ["[x].py", "a b.py", 'q"\\.py', "line\n.py", "价格.py", ":x.py", os.fsdecode(b"caf\xe9.py")]
    (repo.root / "link.py").symlink_to("a b.py")
    repo.commit({name: os.fsencode(name).replace(b"\n", b"") + b"\n2\n" for name in names}, on(11))
    for quoted in ("true", "false"):
        repo.git("config", "core.quotePath", quoted)
        found = changes(repo)
        assert set(found.times) == set(names)
        assert found.lines(names) == {name: [(1, 2)] for name in names}


def test_without_history_the_error_points_to_all(repo, tmp_path):
    with pytest.raises(UsageError, match=r"no commits.*--all"):
        changes(repo)
    with pytest.raises(UsageError, match=r"not in a git repository.*--all"):
        open_project(tmp_path, {}).changes(None, day(1), None)


def test_activity_counts_the_latest_commits(repo):
    project = open_project(repo.root, {})
    assert project.activity(None) == {}
    for number, names in enumerate(["old a", "a b", "a", "c"]):
        head = repo.commit({f"{name}.py": str(number) for name in names.split()})
    assert project.activity(head, limit=3) == {"a.py": (2, 1), "b.py": (1, 2), "c.py": (1, 0)}
    assert project.activity(head)["old.py"] == (1, 3)
