"""Measures how much logic a piece of code holds, as opposed to data, declarations and repetition."""

import re
from typing import NamedTuple

from twinwatch.parsing.codes import ROLE_SHIFT, Role


def _tokens(first: Role, last: Role) -> str:
    return f"[{chr(first << ROLE_SHIFT)}-{chr(((last + 1) << ROLE_SHIFT) - 1)}]"


_MEMBER = re.compile(_tokens(Role.MEMBER, Role.MEMBER))
_CONTROL = re.compile(_tokens(Role.CONTROL, Role.CONTROL))
_CALL = re.compile(_tokens(Role.CALL, Role.CALL))
_ACTION = re.compile(_tokens(Role.CONTROL, Role.CALL))
_STEP = re.compile(f"{_tokens(Role.CALL, Role.CALL)}|{_tokens(Role.CONTROL, Role.OPERATOR)}(?=(.{{0,3}}))", re.DOTALL)


class Logic(NamedTuple):
    tokens: int
    decisions: int
    """Branches, loops and handlers."""
    calls: int
    """Distinct called names."""
    actions: int
    """Every decision, operation and call."""
    steps: int
    """The same, with each that recurs counted once. A table of cases or a row of null checks has few."""


def logic_of(shape: str) -> Logic:
    calls = len(set(_CALL.findall(shape)))
    steps = {found[0] + (found[1] or "") for found in _STEP.finditer(_MEMBER.sub("m", shape))}
    return Logic(len(shape), len(_CONTROL.findall(shape)), calls, len(_ACTION.findall(shape)), len(steps))


def is_plain(logic: Logic) -> bool:
    """Whether it is no more than an accessor, a delegation or a constructor that assigns fields."""
    return logic.steps < 3 or (logic.decisions == 0 and logic.steps < 4)
