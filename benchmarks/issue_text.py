"""Whether issues are true, and whether their titles say what the code does. Counts the labels, or draws new issues."""

import argparse
import json
import random
from itertools import groupby, islice
from pathlib import Path

from benchmarks.clones import clone, rows
from twinwatch.commands.request import Request, open_request
from twinwatch.commands.scan import analyse
from twinwatch.commands.show import show
from twinwatch.model import Finding

REPOSITORIES = {
    "alacritty/alacritty": "bdb72b32ee",
    "ArchiveBox/ArchiveBox": "81d6d36fb3",
    "cmus/cmus": "d335e90abd",
    "diaspora/diaspora": "ea6c79a94c",
    "exelban/stats": "1ab6adb58a",
    "gogs/gogs": "eb1054e543",
    "httpie/cli": "5b604c37c6",
    "iSoron/uhabits": "5aa8744ef4",
    "newsboat/newsboat": "1ee1e83d7f",
    "NodeBB/NodeBB": "ab329b3b4c",
    "QL-Win/QuickLook": "cb5d9c429c",
    "shaarli/Shaarli": "cff8aad75e",
    "skylot/jadx": "6b3116f0c4",
    "TypeStrong/typedoc": "6d8c856bbb",
}
"""None took part in tuning the wording, though a few faults that draw 10 showed in them are mended."""
LABELS = "labels/issue_text.jsonl"
SIZE = 40
POOL = 12
"""The first issues of each repository, from which the draw is made."""


def count() -> None:
    for draw, group in groupby(rows(LABELS), key=lambda row: row["draw"]):
        own = list(group)
        false, titled = (sum(bool(row[key]) for row in own) for key in ("false_statement", "title_says_what"))
        print(
            f"Draw {draw}: {false} of {len(own)} issues hold a false statement; {titled} titles say what the code does"
        )


def draw(clones: Path, sheet: Path) -> None:
    """Writes issues that share no copy with a labelled one, in random order."""
    seen = {(row["repo"], place) for row in rows(LABELS) for place in row["copies"]}
    requests = {name: open_request(clone(clones, name), {"all": True, "rev": at}) for name, at in REPOSITORIES.items()}
    pool = [
        (name, finding)
        for name, request in requests.items()
        for finding in _first_issues(request)
        if seen.isdisjoint((name, copy.place) for copy in finding.copies)
    ]
    with sheet.open("w", encoding="utf-8") as file:
        for name, finding in random.Random(len(seen)).sample(pool, min(SIZE, len(pool))):
            shown = show(requests[name], finding.id)
            row = {"repo": name, "commit": REPOSITORIES[name], "copies": [copy.place for copy in finding.copies]}
            row |= {"finding": finding.id, "title": shown.finding.name, "body": shown.body}
            print(json.dumps(row), file=file, flush=True)


def _first_issues(request: Request) -> list[Finding]:
    """The findings that the rule `minor` lets through. Only the drawn ones are written, as patches take long."""
    with analyse(request) as analysis:
        worthy = (each for each in analysis.scan.findings if each.worth >= request.settings.min_worth)
        return list(islice((each for each in worthy if analysis.adviser(each).has_action), POOL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--draw", nargs=2, type=Path, metavar=("CLONES", "SHEET"), help="write issues to label to SHEET"
    )
    arguments = parser.parse_args()
    if arguments.draw:
        draw(*arguments.draw)
    else:
        count()


if __name__ == "__main__":
    main()
