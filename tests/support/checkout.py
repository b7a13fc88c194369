"""This project as users get it: a clean copy of its files, and wheels to install it from with no network."""

import os
import shutil
from pathlib import Path

from tests.support.programs import missing

ROOT = Path(__file__).parent.parent.parent
# Read at import, as conftest clears TWINWATCH_* for each test.
WHEELHOUSE = os.environ.get("TWINWATCH_WHEELHOUSE", "")
_SHIPPED = ("src", "templates", "requirements", "action.yml", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def export(folder):
    folder.mkdir(parents=True)
    for name in _SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def wheelhouse():
    if not os.path.isdir(WHEELHOUSE):
        missing("the pinned wheels (set TWINWATCH_WHEELHOUSE to their folder)")
    return os.path.abspath(WHEELHOUSE)
