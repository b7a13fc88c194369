"""One run of the Action's Python, with the files and variables that the runner gives it."""

import logging
import re
from contextlib import contextmanager

from twinwatch.action import main
from twinwatch.action.inputs import variable


@contextmanager
def running():
    """The Action turns warnings into annotations, which must not outlast the test."""
    logger = logging.getLogger("twinwatch")
    handlers = logger.handlers[:]
    try:
        yield
    finally:
        logger.handlers[:] = handlers


class Job:
    def __init__(self, folder, checkout, github):
        folder.mkdir()
        self.folder, self.github = folder, github
        self.variables = github.environment() | {
            "GITHUB_EVENT_NAME": "schedule",
            "GITHUB_OUTPUT": str(folder / "outputs"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
            "RUNNER_TEMP": str(folder),
            variable("path"): str(checkout),
        }

    def environment(self, **inputs):
        return self.variables | {variable(name): value for name, value in inputs.items()}

    def run(self, step="run", **inputs):
        for name in ("outputs", "summary"):
            (self.folder / name).write_text("")
        return main([step], self.environment(**inputs))

    @property
    def outputs(self):
        found = re.findall(r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", (self.folder / "outputs").read_text("utf-8"))
        return {name: value for name, _, value in found}

    @property
    def summary(self):
        return (self.folder / "summary").read_text("utf-8")
