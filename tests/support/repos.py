"""Real temporary repositories, and the command line run against them."""

import json
import os
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parent.parent / "cases"


class Repo:
    def __init__(self, root, *init_options):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main", *init_options)

    def git(self, *arguments, when=None):
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when} if when else {}
        done = subprocess.run(
            ["git", *arguments], cwd=self.root, env=os.environ | dates, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write text or bytes by path; None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files=None, when=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A", "--", ".", ":!reports")
        self.git("commit", "-q", "--allow-empty", "-m", message, when=when)
        return self.git("rev-parse", "HEAD")


def case_files(name):
    tree = CASES / name / "tree"
    return {path.relative_to(tree).as_posix(): path.read_bytes() for path in sorted(tree.rglob("*")) if path.is_file()}


def twinwatch(*arguments, env=None, cwd=None, input=None):
    """Run the command line in a process of its own."""
    command = [sys.executable, "-m", "twinwatch", *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | (env or {}), cwd=cwd, input=input, capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def twinwatch_json(*arguments, **options):
    done = twinwatch(*arguments, "--format", "json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
