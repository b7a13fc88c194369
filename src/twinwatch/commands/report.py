"""The main job: scan, apply the skip rules, and open at most three issues."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from twinwatch.commands.request import Request
from twinwatch.commands.scan import Analysis, Progress, analyse
from twinwatch.errors import TrackerError
from twinwatch.issues import Draft, Opened, Outcome, Skipped
from twinwatch.model import Copy
from twinwatch.output.issue import check_template, draft_issue
from twinwatch.output.templating import Templates
from twinwatch.settings import Settings
from twinwatch.trackers import Tracker, open_tracker

__all__ = ["Outcome", "report"]


def report(request: Request, progress: Progress | None = None, environment: Mapping[str, str] = os.environ) -> Outcome:
    """Everything that can be checked or rendered is, before the first write."""
    settings = request.settings
    if settings.templates:
        check_template(Templates(settings.templates))
    tracker = open_tracker(request.project.root, settings, environment)
    with analyse(request, progress) as analysis:
        scan = analysis.scan
        drafts, skipped = _decide(analysis, tracker, settings)
    opened = [Opened(draft, None) for draft in drafts] if settings.dry_run else _publish(tracker, drafts)
    return Outcome(scan, tuple(opened), _with_references(skipped, opened), dry_run=settings.dry_run)


def _decide(analysis: Analysis, tracker: Tracker, settings: Settings) -> tuple[list[Draft], Sequence[Skipped]]:
    # Read after the scan, which leaves another run the least time to open an issue unseen.
    scan, earlier = analysis.scan, tracker.issues()
    if not scan.findings:
        return [], ()
    from twinwatch.triage import triage  # It loads NumPy, which an idle run does without.

    def link(copy: Copy) -> str | None:
        return tracker.link(copy, None if copy.path in analysis.snapshot.dirty else scan.commit)

    plan, templates = triage(scan, earlier, settings, settings.clock()), Templates(settings.templates)
    drafts = [draft_issue(templates, scan, each, analysis.advise(each), marker, link) for each, marker in plan.to_open]
    return drafts, plan.skipped


def _publish(tracker: Tracker, drafts: Sequence[Draft]) -> list[Opened]:
    opened: list[Opened] = []
    try:
        for draft in drafts:
            opened.append(Opened(draft, tracker.create(draft)))
    except TrackerError as error:
        if not opened:
            raise
        names = ", ".join(each.issue.name for each in opened if each.issue)
        raise TrackerError(f"{error.cause} Before that, this run opened {names}.", error.remedy) from error
    return opened


def _with_references(skipped: Sequence[Skipped], opened: Sequence[Opened]) -> tuple[Skipped, ...]:
    """Put the issues that now exist in place of the planned ones."""
    real = {each.draft.finding.id: each.issue for each in opened if each.issue}
    return tuple(
        replace(skip, issue=real[skip.issue.finding])
        if skip.issue and skip.issue.reference is None and skip.issue.finding in real
        else skip
        for skip in skipped
    )
