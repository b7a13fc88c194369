"""Single files and lines of other commits."""

import os

from twinwatch.repository import open_project, revisions


def lines(*parts):
    return "".join(f"{part}\n" for part in parts)


def test_lines_are_followed_past_insertions_and_deletions(repo):
    old = repo.commit({"a b.py": lines(*"abcdefgh"), "gone.py": "x\n"})
    new = repo.commit({"a b.py": lines(*"XYabeZfgh"), "gone.py": None})
    found = revisions.LineMap(open_project(repo.root, {}).git, old, new)
    ranges = [(1, 2), (3, 4), (2, 5), (5, 5), (6, 8)]
    assert [found.find("a b.py", *each) for each in ranges] == [(3, 4), None, (4, 5), (5, 5), (7, 9)]
    assert found.find("gone.py", 1, 1) is None


def test_an_export_holds_the_commits_regular_files_and_no_symlink(repo, tmp_path):
    repo.write({"ci/a.j2": "committed", "ci/parts/b.j2": "part", "ci/notes.txt": "no", "secret": "no"})
    os.symlink("../secret", repo.root / "ci/link.j2")
    commit = repo.commit()
    repo.write({"ci/a.j2": "edited"})
    git, target = open_project(repo.root, {}).git, tmp_path / "export"
    assert revisions.export(git, commit, "ci", ".j2", target)
    exported = {path.relative_to(target).as_posix(): path.read_text() for path in target.rglob("*.*")}
    assert exported == {"a.j2": "committed", "parts/b.j2": "part"}
    assert not revisions.export(git, commit, "elsewhere", ".j2", target)
