import tomllib

from tests.support.checkout import ROOT


def test_the_test_extra_holds_the_other_extras_and_the_action_installs_none_of_them():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    optional = {*extras["mcp"], *extras["semantic"], *extras["tui"]}
    assert optional <= set(extras["test"])
    pins = (ROOT / "requirements/runtime.txt").read_text()
    assert [each for each in optional if f"\n{each.partition('>')[0]}==" in pins] == []
