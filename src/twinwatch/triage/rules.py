"""The skip rules. Each gives the issue that stops a finding, True when it needs none, or nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from twinwatch.issues import Issue, Skipped
from twinwatch.model import Finding
from twinwatch.settings import Settings
from twinwatch.triage.history import History


@dataclass(frozen=True, slots=True)
class Facts:
    history: History
    settings: Settings
    now: datetime


def recency(finding: Finding, facts: Facts) -> Issue | None:
    return _if_within(facts.history.newest_with_same_files(finding), facts.settings.recency_days, facts.now)


def frequency(finding: Finding, facts: Facts) -> Issue | None:
    issues = facts.history.open_with_pattern_key(finding)
    return issues[-1] if len(issues) >= facts.settings.frequency_limit else None


def cooldown(finding: Finding, facts: Facts) -> Issue | None:
    return _if_within(facts.history.newest_with_any_file(finding), facts.settings.cooldown_days, facts.now)


def already_open(finding: Finding, facts: Facts) -> Issue | None:
    return next(iter(facts.history.open_about(finding)), None)


def minor(finding: Finding, facts: Facts) -> bool:
    return finding.worth < facts.settings.min_worth


def limit(finding: Finding, facts: Facts) -> bool:
    return facts.history.planned >= facts.settings.max_issues


def _if_within(issue: Issue | None, days: int, now: datetime) -> Issue | None:
    # An issue dated after `now`, by a replay or a skewed clock, is as recent as can be.
    return issue if issue and max(now - issue.created, timedelta()) < timedelta(days=days) else None


RULES: dict[str, Callable[[Finding, Facts], Issue | bool | None]] = {
    "recency": recency,
    "frequency": frequency,
    "cooldown": cooldown,
    "open": already_open,
    "minor": minor,
    "limit": limit,
}
"""By their published names. The first that matches is the one reported."""


def first_match(finding: Finding, facts: Facts) -> Skipped | None:
    for name, rule in RULES.items():
        if cause := rule(finding, facts):
            return Skipped(finding, name, cause if isinstance(cause, Issue) else None)
    return None
