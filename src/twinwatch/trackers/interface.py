"""What every tracker does."""

import logging
from dataclasses import replace
from typing import Protocol
from urllib.parse import quote

from twinwatch import marker
from twinwatch.issues import Draft, Issue
from twinwatch.model import Copy

log = logging.getLogger(__name__)


class Tracker(Protocol):
    """Each method raises `TrackerError` or `UsageError` when it cannot do its job."""

    def check(self) -> None:
        """Fail now, without writing, for whatever is known to make a later call fail."""

    def issues(self) -> list[Issue]:
        """Every issue, open or closed, ours or not, oldest first. Never a part of them."""

    def create(self, draft: Draft) -> Issue:
        """Open one issue, whole or not at all, with our label and the user's labels and assignees."""

    def link(self, copy: Copy, commit: str | None) -> str | None:
        """The address of a copy's lines, as seen from an issue. `commit` is None for uncommitted lines."""


def with_marker(issue: Issue) -> Issue:
    """`issue`, whose author is trusted, with the marker in its body read."""
    try:
        return replace(issue, marker=marker.find(issue.body))
    except marker.MarkerError as error:
        log.warning("The marker in %s %s. That issue is left alone.", issue.name, error)
        return replace(issue, unreadable_finding=error.finding)


def lines_address(path: str, copy: Copy) -> str:
    return f"{quote(path, errors='surrogateescape')}#L{copy.start_line}-L{copy.end_line}"
