"""Our earlier issues, indexed by what the skip rules ask of them."""

from collections import defaultdict
from collections.abc import Iterable

from twinwatch.issues import Issue
from twinwatch.marker import file_key, file_set_key
from twinwatch.model import Finding
from twinwatch.triage.identity import Recogniser


class History:
    def __init__(self, issues: Iterable[Issue]) -> None:
        self.planned = 0
        """How many of the issues this run is about to open."""
        self._by_file_set: dict[str, Issue] = {}
        self._by_file: dict[str, Issue] = {}
        self._open_by_pattern: defaultdict[str, list[Issue]] = defaultdict(list)
        self._open = Recogniser[Issue]()
        for issue in sorted(issues, key=lambda issue: issue.created):
            self.add(issue)

    def add(self, issue: Issue) -> None:
        self.planned += issue.reference is None
        if issue.finding and issue.status == "open":
            self._open.add(issue, issue.finding, issue.marker.copies if issue.marker else ())
        if issue.marker is None:
            return
        _keep_newest(self._by_file_set, issue.marker.file_set, issue)
        for key in issue.marker.file_keys:
            _keep_newest(self._by_file, key, issue)
        if issue.status == "open":
            self._open_by_pattern[issue.marker.pattern_key].append(issue)

    def newest_with_same_files(self, finding: Finding) -> Issue | None:
        return self._by_file_set.get(file_set_key(finding.file_paths))

    def newest_with_any_file(self, finding: Finding) -> Issue | None:
        issues = filter(None, (self._by_file.get(file_key(path)) for path in finding.file_paths))
        return max(issues, key=lambda issue: issue.created, default=None)

    def open_with_pattern_key(self, finding: Finding) -> list[Issue]:
        """Oldest first."""
        return self._open_by_pattern.get(finding.pattern_key, [])

    def open_about(self, finding: Finding) -> list[Issue]:
        """Oldest first."""
        return self._open.about(finding)


def _keep_newest(index: dict[str, Issue], key: str, issue: Issue) -> None:
    if key not in index or index[key].created <= issue.created:
        index[key] = issue
