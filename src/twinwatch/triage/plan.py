"""Goes down the ranked findings, and gives each an issue or a reason for having none."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from twinwatch.issues import Issue, Skipped
from twinwatch.marker import Marker
from twinwatch.model import Finding, Scan
from twinwatch.settings import Settings
from twinwatch.triage.history import History
from twinwatch.triage.identity import mark
from twinwatch.triage.rules import Facts, first_match


@dataclass(frozen=True, slots=True)
class Plan:
    to_open: tuple[tuple[Finding, Marker], ...]
    skipped: tuple[Skipped, ...]
    """Where one of `to_open` is behind a skip, the issue has its marker and no reference."""


def triage(scan: Scan, earlier: Iterable[Issue], settings: Settings, now: datetime) -> Plan:
    facts = Facts(History(earlier), settings, now)
    to_open, skipped = [], []
    for finding in scan.findings:
        if skip := first_match(finding, facts):
            skipped.append(skip)
        else:
            marker = mark(finding, scan.commit)
            to_open.append((finding, marker))
            facts.history.add(Issue(None, now, marker=marker))
    return Plan(tuple(to_open), tuple(skipped))
