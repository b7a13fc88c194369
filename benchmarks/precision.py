"""Precision: how many of each repository's top three findings are worth an issue, by `rubric.md`."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

import twinwatch
from benchmarks.clones import clone, rows

REPOSITORIES = {
    "helm/helm": "e9b85e4de1",
    "mitmproxy/mitmproxy": "8fc25b3045",
    "Homebrew/brew": "aad366ffaf",
    "zxing/zxing": "7f129804e3",
    "louislam/uptime-kuma": "6398a9581d",
    "vuejs/core": "e2bede9613",
    "umami-software/umami": "c0ea3aefbe",
    "quartznet/quartznet": "d97e7822f2",
    "FreshRSS/FreshRSS": "6c58b90518",
    "aria2/aria2": "b4fd7cb1ca",
    "memcached/memcached": "2d51e36479",
    "dani-garcia/vaultwarden": "46d71107f5",
}
"""One for each language. The ranking was tuned on none of them."""
TOP = 3
DECOYS = 2
"""Lower-ranked findings from each repository, mixed in so that a label cannot lean on the rank."""


def places(finding: dict[str, Any]) -> list[str]:
    return [f"{copy['path']}:{copy['start_line']}-{copy['end_line']}" for copy in finding["copies"]]


def measure(clones: Path, sheet: Path | None = None) -> None:
    """Findings without a label count as not worth an issue, and are written to `sheet` in random order."""
    labels = {(row["repo"], *row["copies"]): row["label"] for row in rows("labels/precision.jsonl")}
    tally: Counter[str] = Counter()
    unlabelled = []
    for name, commit in REPOSITORIES.items():
        document = twinwatch.scan(clone(clones, name), all=True, rev=commit)
        findings, lines = document["findings"], document["totals"]["lines"]
        drawn = {"top": findings[:TOP], "lower": random.Random(name).sample(findings[TOP:], DECOYS)}
        own: Counter[str] = Counter(findings=len(findings), lines=lines)
        for rank, chosen in drawn.items():
            for finding in chosen:
                label = labels.get((name, *places(finding)))
                own.update({rank: 1, f"{rank} worth": int(label == "worth")})
                if label is None:
                    unlabelled.append({"repo": name, "commit": commit, "copies": places(finding)})
        print(f"  {name}: {own['top worth']} of {TOP}; {len(findings) / lines * 10_000:.0f} findings per 10,000 lines")
        tally += own
    print(
        f"Precision of the top three: {tally['top worth']} of {tally['top']} ({tally['top worth'] / tally['top']:.0%})"
    )
    print(f"Lower-ranked findings: {tally['lower worth']} of {tally['lower']}")
    print(f"Findings per 10,000 lines: {tally['findings'] / tally['lines'] * 10_000:.0f}")
    if unlabelled:
        print(f"{len(unlabelled)} findings have no label; --sheet FILE lists them.")
    if sheet:
        random.Random(0).shuffle(unlabelled)
        sheet.write_text("".join(json.dumps(row) + "\n" for row in unlabelled), encoding="utf-8")
