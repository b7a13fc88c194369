"""Speaks to the Actions runner: the log, annotations, step outputs and the job summary."""

import logging
import secrets
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from twinwatch.output.markdown import fenced
from twinwatch.output.plain import inert, valid

SUMMARY_BYTES = 1024 * 1024
"""The runner refuses a larger summary."""
_CUT = "\n\nThe summary is cut short here. The JSON file has everything.\n"


class Runner:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment

    @property
    def temporary(self) -> Path:
        """A folder outside the working tree that lasts until the job ends."""
        return Path(self.environment.get("RUNNER_TEMP") or tempfile.gettempdir())

    def log(self, lines: Iterable[str]) -> None:
        """Print text that may come from the repository, with the runner told to obey nothing in it."""
        resume = secrets.token_hex(16)
        print(valid("\n".join([f"::stop-commands::{resume}", *lines, f"::{resume}::"])), flush=True)

    def annotate(self, level: str, message: str, **properties: object) -> None:
        """`level` is `error`, `warning` or `notice`."""
        named = ",".join(
            f"{key}={_property(str(value))}" for key, value in ({"title": "twinwatch"} | properties).items()
        )
        lines = "\n".join(inert(line) for line in message.split("\n"))
        print(f"::{level} {named}::{_escaped(lines)}", flush=True)

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        end = secrets.token_hex(16)
        self._append("GITHUB_OUTPUT", "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items()))

    def summarise(self, markdown: str) -> None:
        data = valid(markdown).encode()
        if len(data) > SUMMARY_BYTES:
            markdown = data[: SUMMARY_BYTES - len(_CUT)].rpartition(b"\n")[0].decode() + _CUT
        self._append("GITHUB_STEP_SUMMARY", markdown)

    def fail(self, message: str) -> None:
        self.annotate("error", message)
        self.summarise(f"# twinwatch failed\n\n{fenced(inert(message), 'text')}\n")

    def _append(self, variable: str, text: str) -> None:
        if path := self.environment.get(variable):
            with open(path, "ab") as file:
                file.write(valid(text).encode())


class Annotations(logging.Handler):
    """Shows warnings on the run's page."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner

    def emit(self, record: logging.LogRecord) -> None:
        self._runner.annotate("warning", record.getMessage())


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _escaped(valid(text)).replace(":", "%3A").replace(",", "%2C")
