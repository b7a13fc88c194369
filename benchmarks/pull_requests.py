"""Replays `check` over the last merged changes of real repositories: how often it speaks, and how often rightly."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import clones
from benchmarks.missed_twins import checked
from twinwatch.languages import is_source

REPOSITORIES = {
    "bcit-ci/CodeIgniter": "3658d731eaabe6117298a105ffb5b9dd59e190ce",
    "beetbox/beets": "07f39c5204997a356fd98b7e88ba9b185efb2e66",
    "doctrine/dbal": "afcd62473459a3eab92c684ed60d5c4bf42c6164",
    "FreshRSS/FreshRSS": "6c58b90518c30a165db1ee8ea34e0f3d12c6c898",
    "irssi/irssi": "43f1727ef9fe1cb51d5031ee2dd0e1965217e4cb",
    "knex/knex": "e25d54bcb707714a17f5a5744eba5c4246bb4d1d",
    "libevent/libevent": "0c3e47ad5f654714e39bae3f8689a3446599b614",
    "libuv/libuv": "6179e7af87413396d5853a1c3722c8b5749336c8",
    "OpenVPN/openvpn": "3de926089fdebd79b9d25e80c31e45c1e044911d",
    "parse-community/parse-server": "7ea2a2953e9202d43ddb53ded309fbd26245d45c",
    "shirou/gopsutil": "b9930e2b530a6ac8c63c44eca1aefd9fea04c1f4",
    "typeorm/typeorm": "281bfba42a5813b106bcf5ba79bc7f7251bd1e73",
}
"""All are held out from the fit and the rules."""
CHANGES = 200
KINDS = ("new copy", "missed twin")
LABELS = "labels/pull_requests.jsonl"


def warnings(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for finding in document["findings"]:
        yield {"kind": KINDS[0], "at": _place(finding["scored"]), "others": [_place(finding["existing"])]}
    for twin in document["missed_twins"]:
        yield {"kind": KINDS[1], "at": _place(twin["changed"]), "others": [_place(each) for each in twin["missed"]]}


def _place(copy: dict[str, Any]) -> dict[str, Any]:
    return {"path": copy["path"], "start": copy["start_line"], "end": copy["end_line"]}


def label_of(warning: dict[str, Any], labels: list[dict[str, Any]]) -> str | None:
    """A label still holds when the warning's lines shift a little."""
    at = {"path": warning["at"]["path"], "start_line": warning["at"]["start"], "end_line": warning["at"]["end"]}
    same = (row for row in labels if (row["commit"], row["kind"]) == (warning["commit"], warning["kind"]))
    nearest = sorted(same, key=lambda row: row["at"] != warning["at"])
    return next((row["label"] for row in nearest if clones.meets(at, row["at"])), None)


def replay(repository: Path, name: str, cache: Path | None) -> Counter[str]:
    labels, tally = clones.rows(LABELS), Counter[str]()
    for commit in clones.git(repository, "rev-list", "--first-parent", f"-{CHANGES}", REPOSITORIES[name]).split():
        paths = clones.git(repository, "diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit).split("\0")
        tally.update(changes=1)
        if not any(map(is_source, paths)):  # `check` would list the whole tree to find the same.
            continue
        document = checked(repository, commit, cache)
        found = [{"repo": name, "commit": commit} | each for each in warnings(document)]
        tally.update(source=bool(document["changed_files"]), spoken=bool(found))
        for warning in found:
            label = label_of(warning, labels)
            tally.update([warning["kind"], *([f"{warning['kind']} worth"] if label == "worth" else [])])
            if label is None:
                print(f"No label, so counted as wrong: {json.dumps(warning)}", file=sys.stderr, flush=True)
    return tally


def _line(name: str, tally: Counter[str]) -> str:
    shares = ", ".join(f"{kind}: {tally[f'{kind} worth']} of {tally[kind]} worth attention" for kind in KINDS)
    spoken = f"{tally['spoken']} ({tally['spoken'] / tally['changes']:.1%})"
    return f"{name:20} {tally['changes']} changes, {tally['source']} in scanned code; speaks on {spoken}; {shares}"


def main() -> None:
    parser = clones.parser(__doc__)
    parser.add_argument("--cache-dir", type=Path)
    parser.add_argument("--only", choices=REPOSITORIES, action="append", help="replay this repository alone")
    arguments = parser.parse_args()
    total = Counter[str]()
    for name in arguments.only or REPOSITORIES:
        tally = replay(clones.clone(arguments.clones, name), name, arguments.cache_dir)
        total += tally
        print(_line(name, tally), flush=True)
    print(_line("all", total))


if __name__ == "__main__":
    main()
