"""Measures how much logic a piece of code holds, as opposed to data, declarations and repetition."""

import re
from functools import lru_cache
from typing import NamedTuple

from twinwatch.parsing.codes import MEMBER, ROLE_SHIFT, Role


def _tokens(first: Role, last: Role) -> str:
    return f"[{chr(first << ROLE_SHIFT)}-{chr(((last + 1) << ROLE_SHIFT) - 1)}]"


_MEMBER = re.compile(_tokens(Role.MEMBER, Role.MEMBER))
_CONTROL = re.compile(_tokens(Role.CONTROL, Role.CONTROL))
_CALL = re.compile(_tokens(Role.CALL, Role.CALL))
_OPERATION = re.compile(f"({_tokens(Role.CONTROL, Role.OPERATOR)})(?=(.{{0,3}}))", re.DOTALL)
"""A decision or an operator, told from others of its kind by the tokens after it."""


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


@lru_cache(maxsize=20_000)
def logic_of(shape: str) -> Logic:
    called = _CALL.findall(shape)
    calls = len(set(called))
    operations = _OPERATION.findall(without_members(shape))
    actions = len(called) + len(operations)
    return Logic(len(shape), len(_CONTROL.findall(shape)), calls, actions, calls + len(set(operations)))


def without_members(shape: str) -> str:
    return _MEMBER.sub(chr(MEMBER), shape)


def is_plain(logic: Logic) -> bool:
    """Whether it is no more than an accessor, a delegation or a constructor that assigns fields."""
    return logic.steps < 3 or (logic.decisions == 0 and logic.steps < 4)
