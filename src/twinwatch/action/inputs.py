"""Reads the Action's inputs, which action.yml passes as environment variables."""

from pathlib import Path

from twinwatch.action.runner import Runner
from twinwatch.commands.request import Request
from twinwatch.repository import open_project
from twinwatch.settings import SPECS, load


def variable(name: str) -> str:
    """The variable that carries an input. The prefix is not `INPUT_`, which act would fill in and GitHub would not."""
    return f"TWINWATCH_INPUT_{name.upper().replace('-', '_')}"


def open_request(runner: Runner) -> Request:
    """An input wins over the settings file, and the file over the Action's own defaults. An empty input is unset."""
    inputs = {name: runner.environment.get(variable(name), "").strip() for name in ("path", *SPECS)}
    project = open_project(Path(inputs.pop("path") or "."), runner.environment)
    defaults: dict[str, object] = {"tracker": "github", "cache-dir": runner.temporary / "twinwatch-cache"}
    given = {name: value for name, value in inputs.items() if value}
    return Request(project, load(project.root, given, defaults=defaults))
