"""The command that opens a file at a line in the user's editor."""

import os
import shlex
from pathlib import Path

from twinwatch.errors import UsageError

_GOTO = ("code", "code-insiders", "codium", "cursor")
_COLON = ("hx", "helix", "subl", "zed")


def editor_command(file: Path, line: int) -> list[str]:
    """`file` is absolute, so no name can pass for an option."""
    try:
        command = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "", posix=os.name != "nt")
    except ValueError as error:
        raise UsageError(f"The editor's command cannot be read: {error}.", "Correct VISUAL or EDITOR.") from None
    if not command:
        raise UsageError("No editor is set.", "Set VISUAL or EDITOR, and start again.")
    name = Path(command[0]).stem
    if name in _GOTO + _COLON:
        return [*command, *["--goto"] * (name in _GOTO), f"{file}:{line}"]
    return [*command, f"+{line}", str(file)]
