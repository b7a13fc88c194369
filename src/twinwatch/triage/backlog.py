"""Works out which findings earlier runs put off. No run keeps a list of them, so it is told by git and the tracker.

A finding was put off if it was in a run's window while a cooldown, the ceiling or the limit held. A run that opened
issues left its window in their markers. Runs that opened none are taken to have had today's window, at any time.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property

from twinwatch.clock import window_start
from twinwatch.issues import Issue
from twinwatch.marker import file_key
from twinwatch.model import Finding
from twinwatch.settings import Settings

_Period = tuple[datetime, datetime]
_LONGEST_WINDOW = timedelta(days=365)
"""A run whose window was longer is taken to have seen every file."""


class Backlog:
    def __init__(self, issues: Iterable[Issue], settings: Settings, now: datetime) -> None:
        self._settings, self._now = settings, now
        self._start = now - timedelta(days=settings.reconsider_days)
        self._cooldown = timedelta(days=settings.cooldown_days)
        self._window = min(now - window_start(settings.since, now), _LONGEST_WINDOW)
        self._ours = [issue for issue in issues if issue.finding] if settings.reconsider_days else []
        self._recent = [issue for issue in self._ours if issue.marker and issue.created + self._cooldown > self._start]
        self._runs = {
            (min(issue.created, now), datetime.fromtimestamp(run.since, UTC), run.was_full)
            for issue in self._recent
            if issue.marker and (run := issue.marker.run) and issue.created >= self._start
        }

    @property
    def since(self) -> datetime | None:
        """How far back changes matter, or None when nothing can have been put off."""
        if not self._recent and not self._at_ceiling:
            return None
        windows = [since for at, since, _ in self._runs if at - since <= _LONGEST_WINDOW]
        return min([self._start - self._window, *windows])

    @property
    def covers_every_file(self) -> bool:
        return any(at - since > _LONGEST_WINDOW for at, since, _ in self._runs)

    def was_put_off(self, finding: Finding, changes: Mapping[str, Sequence[datetime]]) -> bool:
        """`changes` holds the times at which each file changed."""
        times = {time for path in finding.file_paths for time in changes.get(path, ())}
        seen = [(time, time + self._window) for time in times]
        for at, since, was_full in self._runs:
            if at - since > _LONGEST_WINDOW or any(since <= time <= at for time in times):
                if was_full:
                    return True
                seen.append((at, at))
        keys = set(map(file_key, finding.file_paths))
        cooling = [(each.created, each.created + self._cooldown) for each, files in self._files if keys & files]
        return any(
            max(start, since, self._start) <= min(end, until)
            for start, end in seen
            for since, until in (*cooling, *self._at_ceiling)
        )

    @cached_property
    def _files(self) -> list[tuple[Issue, frozenset[str]]]:
        return [(issue, issue.marker.file_keys) for issue in self._recent if issue.marker and self._cooldown]

    @cached_property
    def _at_ceiling(self) -> list[_Period]:
        events = [(issue.created, 1) for issue in self._ours]
        # One without a time of closing was closed by this run, or by editing a local report.
        events += [(each.closed or self._now, -1) for each in self._ours if each.status != "open"]
        events.sort(key=lambda event: (event[0], -event[1]))
        periods, count = [], 0
        for (time, step), (until, _) in zip(events, [*events[1:], (self._now, 0)], strict=False):
            if (count := count + step) >= self._settings.max_open and until >= self._start:
                periods.append((time, max(time, until)))
        return periods


def due_again(issues: Iterable[Issue], settings: Settings, now: datetime) -> list[Issue]:
    """The issues that others closed as done, and whose wait is over. Their copies may well be gone."""
    wait = timedelta(days=settings.recency_days)
    return [
        each for each in issues if each.marker and each.state in ("completed", "stale") and now - each.created >= wait
    ]
