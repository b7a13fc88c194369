"""Our earlier issues, indexed by what the skip rules ask of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from twinwatch.issues import Issue, State
from twinwatch.marker import file_key, file_set_key
from twinwatch.model import Finding
from twinwatch.triage.identity import Recogniser


class History:
    def __init__(self, issues: Iterable[Issue], exists: Callable[[str], bool] = lambda path: True) -> None:
        """`exists` tells whether a file is still where a marker says."""
        self.issues = sorted(issues, key=lambda issue: issue.created)
        self.planned = 0
        """How many issues this run has to its name."""
        self.open_count = 0
        self._by_reference = {issue.reference: issue for issue in self.issues}
        self._by_file_set: dict[str, Issue] = {}
        self._by_file: dict[str, Issue] = {}
        self._open_by_pattern: defaultdict[str, list[Issue]] = defaultdict(list)
        self._recogniser = Recogniser[Issue](exists)
        self._about: dict[int, tuple[Finding, list[Issue]]] = {}
        for issue in self.issues:
            self.add(issue)

    def add(self, issue: Issue) -> None:
        self._about.clear()
        self.planned += issue.reference is None
        if issue.finding:
            self._recogniser.add(self._survivor(issue), issue.finding, issue.marker.copies if issue.marker else ())
            self.open_count += issue.status == "open"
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

    def about(self, finding: Finding, *states: State) -> list[Issue]:
        """The issues about `finding` that are in one of `states`, oldest first."""
        if id(finding) not in self._about:
            issues = {id(issue): issue for issue in self._recogniser.about(finding)}
            self._about[id(finding)] = finding, sorted(issues.values(), key=lambda issue: issue.created)
        return [issue for issue in self._about[id(finding)][1] if issue.state in states]

    def _survivor(self, issue: Issue) -> Issue:
        """The issue that speaks for one that was merged into it."""
        seen = set()
        while issue.marker and issue.state == "merged" and issue.reference not in seen:
            seen.add(issue.reference)
            issue = self._by_reference.get(issue.marker.merged_into, issue)
        return issue


def _keep_newest(index: dict[str, Issue], key: str, issue: Issue) -> None:
    if key not in index or index[key].created <= issue.created:
        index[key] = issue
