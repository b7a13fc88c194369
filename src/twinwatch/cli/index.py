"""`twinwatch index`."""

import argparse
import re
from pathlib import Path

from twinwatch.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_path(parser)
    parser.add_argument("--shard", type=_shard, default=(1, 1), metavar="I/N", help="index only part I of N, from 1")
    parser.add_argument(
        "--merge",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="first copy into the cache every cache found in or under this folder",
    )
    options.add_settings(parser, "revision", "files", "speed")


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is no shard. Give I/N with I from 1 to N, such as 2/4.")
    return int(found[1]), int(found[2])


def run(arguments: argparse.Namespace) -> int:
    from twinwatch.commands.index import index
    from twinwatch.commands.request import open_request
    from twinwatch.output.plain import counted
    from twinwatch.output.terminal import progress_bar

    request = open_request(arguments.path, options.given(arguments))
    with progress_bar() as progress:
        merged, files = index(request, arguments.shard, arguments.merge, progress)
    print(
        f"Merged {counted(merged, 'entry', 'entries')}. " * bool(arguments.merge) + f"Indexed {counted(files, 'file')}."
    )
    return 0
