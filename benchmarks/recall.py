"""Recall on real history: is the duplication that maintainers removed found at the commit before?"""

from pathlib import Path
from typing import Any

import twinwatch
from benchmarks.clones import clone, meets, rows


def is_found(row: dict[str, Any], findings: list[dict[str, Any]]) -> bool:
    """Whether two copies of one finding meet two of the row's ranges."""
    for finding in findings:
        met = [
            (number, place)
            for number, copy in enumerate(finding["copies"])
            for place, wanted in enumerate(row["copies"])
            if meets(copy, wanted)
        ]
        if any(a != b and x != y for a, x in met for b, y in met):
            return True
    return False


def measure(clones: Path) -> None:
    history = rows("history/refactorings.jsonl")
    found = volume = 0
    for row in history:
        findings = twinwatch.scan(clone(clones, row["repo"]), all=True, rev=row["parent"])["findings"]
        volume += len(findings)
        if is_found(row, findings):
            found += 1
        else:
            print(f"  missed {row['repo']} {row['fix'][:10]} {row['copies'][0]['path']}", flush=True)
    print(f"Recall on history: {found} of {len(history)} ({found / len(history):.0%})")
    print(f"Findings a scan: {volume / len(history):.0f}")
