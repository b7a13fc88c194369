"""Tells the user which extra a command needs."""

from importlib.util import find_spec

from twinwatch.errors import UsageError


def require(module: str, extra: str) -> None:
    if find_spec(module) is None:
        remedy = f'Install twinwatch with its {extra} extra, such as `pip install ".[{extra}]"` in its folder.'
        raise UsageError(f"This command needs {module}, which is not installed.", remedy)
