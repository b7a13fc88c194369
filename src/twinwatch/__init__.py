"""Finds duplicated code in a repository's recent changes."""

import os
from typing import Any

from twinwatch.errors import TwinwatchError

__version__ = "0.1.0"
__all__ = ["TwinwatchError", "__version__", "scan"]


def scan(path: "str | os.PathLike[str]" = ".", **settings: object) -> dict[str, Any]:
    """The document that `twinwatch scan --format json` prints. Settings are named as the flags, with `_` for `-`.

    Raises `TwinwatchError` where the command would exit with 2 or 3.
    """
    from pathlib import Path

    from twinwatch.commands.request import open_request
    from twinwatch.commands.scan import analyse
    from twinwatch.output.document import scan_document

    with analyse(open_request(Path(path), settings)) as analysis:
        return scan_document(analysis.scan)
