import shutil

import pytest

from tests.support.repos import Repo
from twinwatch.errors import UsageError


def reasons(snapshot):
    return {entry.path: entry.reason for entry in snapshot.skipped}


@pytest.fixture(params=["working tree", "commit", "plain folder"])
def select(request, repo, snapshot):
    """Selects among the given files, read in each of the three ways."""

    def run(files, **settings):
        repo.write(files if isinstance(files, dict) else dict.fromkeys(files.split(), "x = 1\n"))
        repo.git("add", "--force", ".")
        repo.commit()
        if request.param == "plain folder":
            shutil.rmtree(repo.root / ".git")
        return snapshot(repo.root, rev="HEAD" if request.param == "commit" else None, **settings)

    return run


def test_a_left_out_folder_is_one_entry_and_other_files_have_their_own(select):
    found = select("a.py a_test.go notes.txt tests/a.py tests/deep/b.py web/vendor/x/a.js web/b.js")
    assert list(found.files) == ["a.py", "web/b.js"]
    assert reasons(found) == {"a_test.go": "test", "tests/": "test", "web/vendor/": "vendored"}
    assert [found.why_skipped(path) for path in ("tests/deep/b.py", "a.py", "notes.txt")] == ["test", None, None]


def test_asking_for_tests_does_not_bring_in_vendored_tests(select):
    found = select("tests/a.py tests/vendor/b.py vendor/tests/c.py a.pb.go", include_tests=True)
    assert list(found.files) == ["tests/a.py"]
    assert reasons(found) == {"a.pb.go": "generated", "tests/vendor/": "vendored", "vendor/": "vendored"}


def test_generated_and_vendored_code_is_scanned_on_request(select):
    files = "a.pb.go dist/a.js vendor/a.go vite.config.js x/migrations/0001_a.py"
    assert list(select(files, include_generated=True, include_vendored=True).files) == files.split()


def test_include_and_exclude_are_gitignore_patterns(select):
    files = "src/a.py src/old/b.py src/old/c.py src/x_old.py src/keep_old.py tools/d.py tools/e/f.py g.py"
    found = select(files, include=("src",), exclude=("old/", "*_old.py", "!keep_old.py"))
    assert list(found.files) == ["src/a.py", "src/keep_old.py"]
    assert reasons(found) == {
        "g.py": "not included",
        "src/old/": "excluded",
        "src/x_old.py": "excluded",
        "tools/": "not included",
    }


def test_attributes_leave_files_out_and_overrule_the_conventions(select):
    attributes = (
        "sdk/** linguist-generated\nlib.js linguist-vendored=true\n"
        "vendor/ours/** -linguist-vendored\nb.pb.go linguist-generated=false\n"
    )
    files = dict.fromkeys(["sdk/a.js", "sdk/b.js", "lib.js", "vendor/ours/a.go", "vendor/x/a.go", "b.pb.go"], "")
    found = select(files | {".gitattributes": attributes})
    assert list(found.files) == ["b.pb.go", "vendor/ours/a.go"]
    assert reasons(found) == {"lib.js": "vendored", "sdk/": "generated", "vendor/x/a.go": "vendored"}
    assert found.handwritten == {"b.pb.go"}


def test_ignore_files_apply_at_every_level_even_to_tracked_files(select, tmp_path):
    (tmp_path / "everywhere").write_text("personal.py\n")
    Repo(tmp_path / "other").git("config", "--global", "core.excludesFile", str(tmp_path / "everywhere"))
    files = dict.fromkeys(["a.py", "tmp/a.py", "web/a.js", "web/keep.js", "personal.py", ":odd.py"], "")
    found = select(files | {".gitignore": "tmp/\n", "web/.gitignore": "*.js\n!keep.js\n"})
    assert list(found.files) == [":odd.py", "a.py", "web/keep.js"]


def test_the_clones_own_exclude_file_applies(repo, snapshot):
    repo.commit({"a.py": "", "b.py": ""})
    repo.write({".git/info/exclude": "b.py\nc.py\n", "c.py": ""})
    assert reasons(snapshot(repo.root)) == reasons(snapshot(repo.root, rev="HEAD")) == {"b.py": "ignored by git"}


def test_a_commit_is_read_with_its_own_rules(repo, snapshot):
    first = repo.commit(dict.fromkeys(["a.py", "b.py", "c.py"], "") | {".gitattributes": "a.py linguist-generated\n"})
    repo.commit({".gitattributes": "b.py linguist-generated\n", ".gitignore": "c.py\n"})
    assert list(snapshot(repo.root, rev=first).files) == ["b.py", "c.py"]
    assert list(snapshot(repo.root).files) == ["a.py"]


def test_a_wrong_pattern_is_a_usage_error(repo, snapshot):
    with pytest.raises(UsageError, match="exclude holds a wrong pattern"):
        snapshot(repo.root, exclude=("a\\",))
