"""The failures that users see. Each names its cause and a remedy, and carries its exit code."""


class TwinwatchError(Exception):
    """A failure that is reported as one message, never as a traceback."""

    exit_code = 3

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class UsageError(TwinwatchError):
    """A wrong flag, setting, template, path or revision."""

    exit_code = 2


class GitError(TwinwatchError):
    """git failed, or the repository cannot answer what was asked."""


class TrackerError(TwinwatchError):
    """GitHub or the reports folder could not be read or written."""


class UnreadableError(Exception):
    """One file cannot be scanned. The message is the reason, and the run goes on."""
