"""The values that pass between triage, the trackers and the output."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from twinwatch.marker import Marker
from twinwatch.model import Finding, Scan

LABEL = "duplicate-code"
TITLE_PREFIX = f"[{LABEL}] Duplicate Code: "

Reference = int | str
"""An issue's number, or a local report's path."""
Status = Literal["open", "completed", "declined"]


@dataclass(frozen=True, slots=True)
class Issue:
    """An issue in a tracker, ours or anyone's. Its texts are untrusted."""

    reference: Reference | None
    """None for one that is only planned."""
    created: datetime
    status: Status = "open"
    marker: Marker | None = None
    """Set only when the issue is ours: the marker can be read, and its author is trusted."""
    unreadable_finding: str | None = None
    """The id in the head of a trusted marker whose rest cannot be read."""
    title: str = ""
    body: str = ""
    url: str | None = None
    author: str | None = None
    labels: tuple[str, ...] = ()
    updated: datetime | None = None
    closed: datetime | None = None

    @property
    def finding(self) -> str | None:
        return self.marker.finding if self.marker else self.unreadable_finding

    @property
    def name(self) -> str:
        return f"#{self.reference}" if isinstance(self.reference, int) else self.reference or "a planned issue"


@dataclass(frozen=True, slots=True)
class Draft:
    """An issue that is ready to be opened."""

    finding: Finding
    title: str
    body: str
    """Complete, with the marker."""


@dataclass(frozen=True, slots=True)
class Opened:
    draft: Draft
    issue: Issue | None
    """None in a dry run."""


@dataclass(frozen=True, slots=True)
class Skipped:
    finding: Finding
    rule: str
    issue: Issue | None = None
    """The issue behind the rule, where there is one."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What `report` did. Each of the scan's findings is in `opened` or in `skipped`."""

    scan: Scan
    opened: tuple[Opened, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    closed: tuple[Issue, ...] = ()
    dry_run: bool = False
