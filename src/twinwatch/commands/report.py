"""The main job: scan, apply the skip rules, and open at most three issues."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from twinwatch.commands.request import Request
from twinwatch.commands.scan import Progress, analyse
from twinwatch.errors import TrackerError
from twinwatch.issues import Draft, Opened, Outcome, Skipped
from twinwatch.model import Copy
from twinwatch.output.issue import check_template, draft_issue
from twinwatch.output.templating import Templates
from twinwatch.trackers import Tracker, open_tracker
from twinwatch.triage import triage

__all__ = ["Outcome", "report"]


def report(request: Request, progress: Progress | None = None, environment: Mapping[str, str] = os.environ) -> Outcome:
    """Everything that can be checked or rendered is, before the first write."""
    settings = request.settings
    templates = Templates(settings.templates)
    if settings.templates:
        check_template(templates)
    tracker = open_tracker(request.project.root, settings, environment)

    with analyse(request, progress) as analysis:
        scan = analysis.scan

        def link(copy: Copy) -> str | None:
            return tracker.link(copy, None if copy.path in analysis.snapshot.dirty else scan.commit)

        plan = triage(scan, tracker.issues(), settings, settings.clock())
        drafts = [
            draft_issue(templates, scan, finding, analysis.advise(finding), marker, link)
            for finding, marker in plan.to_open
        ]

    opened = [Opened(draft, None) for draft in drafts] if settings.dry_run else _publish(tracker, drafts)
    return Outcome(scan, tuple(opened), _with_references(plan.skipped, opened), dry_run=settings.dry_run)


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
