"""Finds and runs the Jinja templates. A user's template is untrusted, and only lays out."""

import os
import traceback
from collections.abc import Mapping
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader, FunctionLoader, PrefixLoader, StrictUndefined
from jinja2.exceptions import TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from twinwatch.errors import UsageError

_PACKAGE = Path(__file__).parent.parent
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent / "templates"
"""A wheel holds the templates in the package; an editable install finds them at the top of the checkout."""


class Templates:
    """The built-in templates, behind those of the same name in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        if folder is not None:
            _check_folder(folder)
        built_in = FileSystemLoader(BUILT_IN)
        self._environment = ImmutableSandboxedEnvironment(
            loader=ChoiceLoader([PrefixLoader({"builtin": built_in}), FunctionLoader(self._custom), built_in]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters["cell"] = lambda text: str(text).replace("|", "\\|")

    def render(self, name: str, variables: Mapping[str, object]) -> str:
        try:
            return self._environment.get_template(name).render(variables)
        except UsageError:
            raise
        except Exception as error:  # An expression in a template can raise anything.
            raise UsageError(
                f"The template {self._place(name, error)} is broken: {_reason(error)}.",
                "Correct it, or unset templates to use the built-in one.",
            ) from None

    def _custom(self, name: str) -> tuple[str, str, None] | None:
        if self.folder is None or not os.path.lexists(path := self.folder / name):
            return None
        # What a template includes is published, so neither `..` nor a symlink may reach other files.
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.folder)):
            raise UsageError(f"The template {name} lies outside {self.folder}.", "Put the file itself in that folder.")
        if path.suffix != ".j2":
            raise UsageError(f"{name} is not a template.", "A template may include only files that end in .j2.")
        return path.read_text(encoding="utf-8-sig"), str(path), None

    def _place(self, name: str, error: Exception) -> str:
        if isinstance(error, TemplateSyntaxError):
            return f"{error.filename or name}, line {error.lineno},"
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
        return f"{frames[-1].filename}, line {frames[-1].lineno}," if frames else name


def _reason(error: Exception) -> str:
    if isinstance(error, TemplateNotFound):
        return f"there is no template {error.name}"
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8"
    return (getattr(error, "message", None) or str(error) or type(error).__name__).rstrip(".")


def _check_folder(folder: Path) -> None:
    names = sorted(path.name for path in BUILT_IN.glob("*.j2"))
    if not os.path.isdir(folder):
        raise UsageError(f"The templates folder {folder} does not exist.", "Create it, or unset templates.")
    if not any(os.path.lexists(folder / name) for name in names):
        raise UsageError(f"{folder} holds no template that twinwatch uses.", f"Name yours {' or '.join(names)}.")
