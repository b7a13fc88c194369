"""Tells the steps that restore and save the cache where it is, and under which key."""

import hashlib

from twinwatch import __version__
from twinwatch.action.inputs import open_request
from twinwatch.action.runner import Runner
from twinwatch.settings import Settings


def prepare(runner: Runner) -> None:
    request = open_request(runner)
    if request.settings.no_cache:
        return
    environment = runner.environment
    # An entry never changes, so each commit saves its own and starts from the newest one with the same prefix.
    user = ascii((environment.get("GITHUB_JOB"), str(request.project.root)))
    prefix = f"twinwatch-{__version__}-{environment.get('RUNNER_OS', '')}-"
    key = f"{prefix}{hashlib.sha256(user.encode()).hexdigest()[:8]}-{environment.get('GITHUB_SHA', '')}"
    runner.set_outputs({"cache-dir": request.settings.cache_dir, "cache-key": key, "cache-prefix": prefix})


def offer(runner: Runner, settings: Settings) -> None:
    """Let the cache be saved, unless it is empty: actions/cache would warn of that."""
    if not settings.no_cache and settings.cache_dir and any(settings.cache_dir.glob("*")):
        runner.set_outputs({"save-cache": "true"})
