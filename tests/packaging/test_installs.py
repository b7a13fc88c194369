"""The main job, from an install in a new environment that has no sight of the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.checkout import export, wheelhouse
from tests.support.repos import Repo, case_files


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON"))}
    done = subprocess.run(command, cwd=cwd, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    """Built from the source archive, so that both are known to be whole."""
    run(sys.executable, "-m", "hatchling", "build", "--target", "sdist", cwd=source)
    shutil.unpack_archive(next(source.glob("dist/*.tar.gz")), source / "unpacked", filter="data")
    [unpacked] = (source / "unpacked").iterdir()
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=unpacked)
    return next(unpacked.glob("dist/*.whl"))


def git_url(source):
    repository = Repo(source)
    repository.git("add", ".")
    repository.git("commit", "-qm", "Release")
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_install_writes_a_report(tmp_path, repo, package):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheelhouse(), "PIP_CONFIG_FILE": os.devnull}
    source = export(tmp_path / "source")
    venv.create(tmp_path / "environment", symlinks=True)
    python, twinwatch = (tmp_path / "environment/bin" / name for name in ("python", "twinwatch"))
    pip = (sys.executable, "-m", "pip", "--python", python, "install", "--no-compile")
    run(*pip, package(source), cwd=tmp_path, **offline)
    shutil.rmtree(source)

    repo.commit(case_files("renamed-python") | {"templates/issue.md.j2": "the working directory was searched"})
    [opened] = json.loads(run(twinwatch, "report", "--format", "json", cwd=repo.root))["opened"]
    assert "## Duplication Details" in (repo.root / opened["issue"]).read_text()
