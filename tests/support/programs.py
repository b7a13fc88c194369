"""Outside programs that some tests need. Without one those tests skip and name it; under CI they fail."""

import os
import shutil
import subprocess
from functools import cache
from importlib import import_module

import pytest

# Read at import, as conftest clears TWINWATCH_* for each test.
IN_CI = os.environ.get("TWINWATCH_CI") == "1"
_OTHER_NAMES = {"chromium": ["google-chrome", "chromium", "chromium-browser"]}


def require(name: str) -> str:
    """The path of a program on PATH. For `emulate`, its dist/index.js, to be run with `require("node")`."""
    if name == "emulate":
        path = os.environ.get("EMULATE_JS", "")
        return path if os.path.isfile(path) else missing("emulate (set EMULATE_JS to its dist/index.js)")
    path = next(filter(None, map(shutil.which, _OTHER_NAMES.get(name, [name]))), None)
    if name == "node" and not (path and _major_version(path) >= 24):
        missing("node 24 or later")
    return path or missing(name)


def require_module(name: str):
    """A package of the test extra."""
    try:
        return import_module(name)
    except ModuleNotFoundError:
        missing(f"the Python package {name} (pip install -e '.[test]')")


def missing(what: str):
    if IN_CI:
        pytest.fail(f"needs {what}, which CI must provide", pytrace=False)
    pytest.skip(f"needs {what}; .ci/run sets it up", allow_module_level=True)


@cache
def _major_version(node: str) -> int:
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    major = version.lstrip("v").partition(".")[0]
    return int(major) if major.isdecimal() else 0
