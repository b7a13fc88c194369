"""`twinwatch explain`."""

import argparse
import os
import re
import sys
from pathlib import Path

from twinwatch.cli import options
from twinwatch.errors import UsageError

_COPIES_SHOWN = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help="the repository, if FILE is relative to it")
    parser.add_argument("place", metavar="FILE:LINE", help="the place to explain")
    options.add_format(parser, "text", "json")
    options.add_settings(parser, "window", *options.SCANNING, "tracker", "issues", "allow")


def run(arguments: argparse.Namespace) -> int:
    from dataclasses import replace

    from twinwatch.commands.explain import explain
    from twinwatch.commands.request import open_request
    from twinwatch.output.document import SCHEMA, copy_document, to_json
    from twinwatch.output.plain import inert
    from twinwatch.output.terminal import progress_bar

    place = re.fullmatch(r"(?s)(.+?):([1-9][0-9]{0,8})(?:[-:][0-9]+)?", arguments.place)
    if not place:
        raise UsageError(f"{arguments.place!r} is not a place.", "Write it as FILE:LINE, such as src/app.py:42.")
    file = Path(arguments.path or "", place[1])
    start = arguments.path or (file.parent if file.is_absolute() and file.parent.is_dir() else Path())
    request = open_request(start, options.given(arguments))
    root = request.project.root
    # Reports print paths from the root, so those work in any folder of the repository.
    file = file if os.path.lexists(file) or not (root / place[1]).exists() else root / place[1]
    path = Path(os.path.relpath(Path(os.path.realpath(file.parent), file.name), root)).as_posix()
    request = replace(request, project=replace(request.project, scope=""))
    with progress_bar() as progress:
        reasons = explain(request, path, int(place[2]), progress)

    if arguments.format == "json":
        entries = [
            {"reason": r.code, "text": r.text, "finding": r.finding, "copies": list(map(copy_document, r.copies))}
            for r in reasons
        ]
        sys.stdout.write(to_json({"schema": SCHEMA, "path": path, "line": int(place[2]), "reasons": entries}))
        return 0
    for reason in reasons:
        print(inert(reason.text))
        for copy in reason.copies[:_COPIES_SHOWN]:
            print(f"  - {inert(copy.place)}  {inert(copy.symbol)}".rstrip())
        if len(reason.copies) > _COPIES_SHOWN:
            print(f"  and {len(reason.copies) - _COPIES_SHOWN} more")
    return 0
