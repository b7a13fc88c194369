"""Where issues live: GitHub, or Markdown files."""

from collections.abc import Mapping
from pathlib import Path

from twinwatch.settings import Settings
from twinwatch.trackers.interface import Tracker

__all__ = ["Tracker", "open_tracker"]


def open_tracker(root: Path, settings: Settings, environment: Mapping[str, str]) -> Tracker:
    """The tracker that `settings` name, checked as far as can be without writing."""
    tracker: Tracker
    if settings.tracker == "github":
        from twinwatch.trackers.github import GitHubTracker
        from twinwatch.trackers.github_api import Api, Connection

        tracker = GitHubTracker(Api(Connection.from_environment(environment)), settings, environment.get("GITHUB_REF"))
    else:
        from twinwatch.trackers.local import LocalTracker

        tracker = LocalTracker(root, settings)
    tracker.check()
    return tracker
