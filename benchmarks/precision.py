"""Precision: how many of each repository's top three findings are worth an issue, by `rubric.md`."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

import twinwatch
from benchmarks.clones import clone, rows

REPOSITORIES = {
    "syncthing/syncthing": "328d910aee",
    "beetbox/beets": "07f39c5204",
    "huginn/huginn": "9faad4aeee",
    "traccar/traccar": "9e5c458ad0",
    "parse-community/parse-server": "7ea2a2953e",
    "sequelize/sequelize": "c770094492",
    "linkwarden/linkwarden": "7550ebb890",
    "ShareX/ShareX": "e9711f202c",
    "wallabag/wallabag": "5afc37df93",
    "keepassxreboot/keepassxc": "95bae8377c",
    "swaywm/sway": "6959a78a8f",
    "starship/starship": "6f33dcec91",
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
