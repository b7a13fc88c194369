import os
import subprocess
import sys

import pytest

from tests.support.repos import Repo
from twinwatch.errors import GitError, UnreadableError, UsageError
from twinwatch.repository import open_project

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names, symlinks and FIFOs")


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_the_working_tree_is_read_with_its_edits_under_gits_blob_ids(tmp_path, snapshot, algorithm):
    repo = Repo(tmp_path / "repo", f"--object-format={algorithm}")
    head = repo.commit({f"{name}.py": f"{name}\n" for name in ("clean", "edited", "staged", "gone", "hidden")})
    repo.write({"staged.py": "staged again\n"})
    repo.git("add", "staged.py")
    repo.git("update-index", "--assume-unchanged", "hidden.py")
    repo.write({"edited.py": "edited again\n", "new/new.py": "new\n", "gone.py": None, "hidden.py": "unseen\n"})
    index = (repo.root / ".git/index").read_bytes()
    found = snapshot(repo.root)
    assert found.commit == head
    assert list(found.files) == ["clean.py", "edited.py", "hidden.py", "new/new.py", "staged.py"]
    assert found.dirty == set(found.files) - {"clean.py"}
    for path, blob in found.files.items():
        assert (found.read(path), blob) == ((repo.root / path).read_bytes(), repo.git("hash-object", path))
    assert (repo.root / ".git/index").read_bytes() == index
    assert snapshot(repo.root, rev="HEAD").read("edited.py") == b"edited\n"


def test_a_file_in_conflict_is_read_from_disk(repo, snapshot):
    repo.commit({"a.py": "base\n"})
    repo.git("branch", "side")
    repo.commit({"a.py": "ours\n"})
    repo.git("switch", "-q", "side")
    repo.commit({"a.py": "theirs\n"})
    subprocess.run(["git", "merge", "main"], cwd=repo.root, capture_output=True)
    found = snapshot(repo.root)
    assert found.dirty == {"a.py"} and b"<<<<<<<" in found.read("a.py")


def test_a_repository_without_commits_has_its_files(repo, snapshot):
    repo.write({"a.py": "a", "b.py": "b"})
    repo.git("add", "a.py")
    found = snapshot(repo.root)
    assert (found.commit, found.dirty, found.read("a.py")) == (None, {"a.py", "b.py"}, b"a")


@posix_only
@pytest.mark.parametrize("rev", [None, "HEAD"])
def test_odd_names_are_read_and_links_are_not(repo, snapshot, rev):
    names = ["[x].py", "-a b.py", 'q"\\.py', "tab\t.py", "line\n.py", "价格.py", os.fsdecode(b"caf\xe9.py")]
    (repo.root / "link.py").symlink_to("[x].py")
    (repo.root / "module").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    repo.commit({name: os.fsencode(name) for name in names})
    found = snapshot(repo.root, rev=rev)
    assert {path: found.read(path) for path in found.files} == {name: os.fsencode(name) for name in names}
    assert [(entry.path, entry.reason) for entry in found.skipped] == [("link.py", "symlink"), ("module/", "submodule")]
    assert found.why_skipped("module/a.py") == "submodule"


@posix_only
def test_untracked_links_fifos_and_repositories_are_skipped(repo, snapshot):
    repo.commit({"a.py": "", "pipe.py": "x", "pipe.txt": ""})
    (repo.root / "link.py").symlink_to("a.py")
    (repo.root / "pipe.py").unlink()
    os.mkfifo(repo.root / "pipe.py")
    Repo(repo.root / "inner").commit({"b.py": ""})
    found = snapshot(repo.root)
    assert list(found.files) == ["a.py"]
    assert [entry.reason for entry in found.skipped] == ["nested repository", "symlink", "not a regular file"]


def test_a_sparse_checkout_names_what_it_lacks(repo, snapshot):
    repo.commit({"in/a.py": "", "out/a.py": "", "out/b.py": ""})
    repo.git("sparse-checkout", "set", "in")
    assert [(entry.path, entry.reason) for entry in snapshot(repo.root).skipped] == [("out/", "not checked out")]


def test_an_unreadable_file_costs_that_file_alone(repo, snapshot):
    repo.commit({"big.py": "x" * 300_000, "lost.py": "lost", "fine.py": "fine"})
    repo.write({"big_new.py": "x" * 101, "moving.py": "before"})
    found = snapshot(repo.root, max_file_size=100)
    repo.write({"moving.py": "after"})
    lost = repo.root / ".git/objects" / found.files["lost.py"][:2] / found.files["lost.py"][2:]
    lost.chmod(0o600)
    lost.unlink()
    expected = {
        "big.py": "larger than 100",
        "big_new.py": "larger than 100",
        "lost.py": "missing",
        "moving.py": "changed",
    }
    for path, reason in expected.items():
        with pytest.raises(UnreadableError, match=reason):
            found.read(path)
        assert found.read("fine.py") == b"fine"


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_closing_does_not_wait_for_a_worker_that_holds_the_pipes(repo, snapshot):
    repo.commit({"a.py": "a"})
    found = snapshot(repo.root)
    found.read("a.py")
    wait, release = os.pipe()
    if (worker := os.fork()) == 0:
        os.read(wait, 1)
        os._exit(0 if found.read("a.py") == b"a" else 1)
    found.close()
    os.write(release, b"x")
    assert os.waitpid(worker, 0)[1] == 0


def test_a_plain_folder_is_walked_into_its_repositories(tmp_path, snapshot):
    Repo(tmp_path / "all/one").commit({"a.py": "a", ".gitignore": "own.py\n", "own.py": "", "outer.py": ""})
    (tmp_path / "all/.gitignore").write_text("outer.py\n")
    (tmp_path / "all/b.py").write_text("b")
    found = snapshot(tmp_path / "all")
    assert {path: found.read(path) for path in found.files} == {"b.py": b"b", "one/a.py": b"a"}
    project = open_project(tmp_path / "all/b.py", {})
    assert (project.is_repository, project.scope, project.activity(None)) == (False, "b.py", {})


def test_any_path_inside_finds_the_root(repo, tmp_path, snapshot):
    repo.commit({"src/api/a.py": "a"})
    repo.git("worktree", "add", "-q", str(tmp_path / "second"))
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
    for root in (repo.root, tmp_path / "second"):
        for scope in ("", "src/api", "src/api/a.py"):
            project = open_project(root / scope, {})
            assert (project.root, project.scope) == (root, scope)
        assert snapshot(root, rev="HEAD").read("src/api/a.py") == b"a"
    assert snapshot(tmp_path / "bare.git").read("src/api/a.py") == b"a"


def test_a_missing_path_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="does not exist"):
        open_project(tmp_path / "nowhere", {})


def test_a_repository_that_git_refuses_is_not_taken_for_a_plain_folder(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(GitError, match=r"safe\.directory"):
        open_project(repo.root, {})


def test_revisions_resolve_to_commits_or_are_refused(repo):
    head = repo.commit({"a.py": ""}, message="Add it")
    repo.git("tag", "-a", "v1", "-m", "One")
    project = open_project(repo.root, {})
    assert {project.resolve(rev) for rev in ("HEAD", "v1", head[:8], ":/Add")} == {head}
    for rev in ("nope", "--all", "HEAD~5", "HEAD:a.py", "HEAD..HEAD", "^HEAD", "1" * 40, "@{upstream}"):
        with pytest.raises(UsageError, match="There is no commit"):
            project.resolve(rev)
