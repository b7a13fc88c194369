"""Reads an issue from GitHub's JSON."""

from typing import Any

from twinwatch.clock import parse_time
from twinwatch.issues import Issue, Status
from twinwatch.trackers.github_api import UnclearError

LISTING = "list the earlier issues"


def issue_of(entry: Any, job: str = LISTING) -> Issue | None:
    """The issue in a reply, with its marker not yet read. None for a pull request."""
    try:
        if entry.get("pull_request") is not None:
            return None
        labels = tuple(label if isinstance(label, str) else label["name"] for label in entry.get("labels") or ())
        return Issue(
            int(entry["number"]),
            parse_time(entry["created_at"]),
            _status(entry["state"], entry.get("state_reason")),
            title=entry["title"],
            body=entry.get("body") or "",
            url=entry.get("html_url"),
            author=(entry.get("user") or {}).get("login"),
            labels=labels,
            updated=parse_time(entry["updated_at"]) if entry.get("updated_at") else None,
            closed=parse_time(entry["closed_at"]) if entry.get("closed_at") else None,
            closed_by_bot=_closed_by_bot(entry.get("closed_by"), labels),
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UnclearError(job, "the reply was not an issue") from None


def _status(state: str, reason: str | None) -> Status:
    if state == "open":
        return "open"
    return "declined" if reason in ("not_planned", "duplicate") else "completed"


def _closed_by_bot(account: Any, labels: tuple[str, ...]) -> bool:
    if account:
        return bool(account.get("type") == "Bot" or account["login"].endswith("[bot]"))
    # Not every server names the closer in its list, and asking would cost a request for each issue.
    return any("stale" in label.lower() for label in labels)
