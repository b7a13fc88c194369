"""Orders findings by what a fix would gain now."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from twinwatch.model import Copy, Finding

_CHANGED = 2.0
"""A copy that was just written or edited is fresh in its author's mind, and is where copies start to drift."""
_LEFT_BEHIND = 2.0
_OFTEN = 0.1
"""For each doubling of the commits that touch the copies' files."""
_LATELY = 0.1


def ranked(
    findings: Sequence[Finding],
    activity: Mapping[str, tuple[int, int]],
    changed_lines: Mapping[str, Sequence[tuple[int, int]]],
) -> list[Finding]:
    """`activity` gives the number of recent commits to each file, and how many commits ago the last one was."""
    return in_order(_weighed(finding, activity, changed_lines) for finding in findings)


def left_behind(finding: Finding, commit: str) -> Finding:
    """The finding, raised because `commit` edited one of its copies and not the others."""
    note = f"commit {commit[:10]} edited one copy and not the others"
    return replace(finding, impact=finding.impact * _LEFT_BEHIND, notes=(*finding.notes, note))


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (-f.impact, f.id, f.copies[0].path, f.copies[0].start_line))


def _weighed(
    finding: Finding, activity: Mapping[str, tuple[int, int]], changed_lines: Mapping[str, Sequence[tuple[int, int]]]
) -> Finding:
    impact, notes = finding.impact, finding.notes
    if history := [activity[copy.path] for copy in finding.copies if copy.path in activity]:
        commits = sum(count for count, _ in history) / len(finding.copies)
        impact *= 1 + _OFTEN * math.log2(1 + commits) + _LATELY / (1 + min(ago for _, ago in history) / 20)
    if any(_touches(copy, changed_lines.get(copy.path, ())) for copy in finding.copies):
        impact, notes = impact * _CHANGED, (*notes, "a copy changed in the window")
    return replace(finding, impact=round(impact, 2), notes=notes)


def _touches(copy: Copy, ranges: Sequence[tuple[int, int]]) -> bool:
    return any(first <= copy.end_line and last >= copy.start_line for first, last in ranges)
