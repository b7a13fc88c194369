import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.checkout import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
RUNTIME = PROJECT["project"]["dependencies"]
DEV = [*RUNTIME, *PROJECT["project"]["optional-dependencies"]["test"], *PROJECT["dependency-groups"]["dev"]]


def entries(name):
    text = (ROOT / "requirements" / name).read_text().replace("\\\n", "")
    return [line for line in text.splitlines() if not line.lstrip().startswith("#")]


def pins(name):
    return {re.match(r"([\w.-]+)==(\S+)", entry).groups() for entry in entries(name)}


@pytest.mark.parametrize(("name", "declared"), [("runtime.txt", RUNTIME), ("dev.txt", DEV)], ids=["runtime", "dev"])
def test_the_pins_are_hashed_and_satisfy_pyproject(name, declared):
    assert [entry for entry in entries(name) if "--hash=sha256:" not in entry or "://" in entry] == []
    for requirement in map(Requirement, declared):
        versions = [version for package, version in pins(name) if package == canonicalize_name(requirement.name)]
        assert versions and all(map(requirement.specifier.contains, versions)), (
            f"{requirement}: run requirements/update"
        )


def test_ci_tests_the_versions_that_the_action_installs():
    assert pins("runtime.txt") <= pins("dev.txt")
