"""Settings and allow-lists that users wrote for a released version keep their meaning."""

from datetime import date
from pathlib import Path

from tests.support.code import COSTS, PRICES, findings, texts
from twinwatch.settings import load
from twinwatch.triage.allowlist import allowing

STORED = Path(__file__).parents[1] / "fixtures" / "formats" / "settings-v1.toml"


def test_version_1_opens_whole_and_its_fingerprints_still_match(tmp_path):
    settings = load(tmp_path, {}, lambda name: STORED.read_bytes())
    assert (settings.since, settings.label, settings.language_min_lines) == ("1 week", ("tech debt",), {"go": 15})
    by_likeness, by_paths = settings.allow
    edit = ("    return", "    audit(source)\n    return")
    [edited] = findings({"moved/a.py": PRICES.replace(*edit), "moved/b.py": COSTS.replace(*edit)})
    assert edited.id != by_likeness.id
    assert allowing(edited, settings.allow, date(2027, 1, 1)) == by_likeness
    [stores] = findings(texts("renamed-go"))
    assert allowing(stores, settings.allow, date(2027, 1, 1)) == by_paths
    assert allowing(stores, settings.allow, date(2030, 2, 1)) is None
