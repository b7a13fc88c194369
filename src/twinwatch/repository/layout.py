"""Applies the conventions to one project's paths. Each folder is judged once for each family of languages."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from twinwatch.repository.conventions import FAMILIES, FILES, FOLDERS, MANIFESTS, Rule

_FAMILY = {extension: family for family, extensions in FAMILIES.items() for extension in extensions.split()}
_LONGEST_RULE = 3
"""The most folder names that one pattern spans."""


class Verdict(NamedTuple):
    reason: str
    folder: str = ""
    """The folder that is left out, ending in `/`; empty when the file's own name decides."""


class Layout:
    def __init__(self, paths: Iterable[str]) -> None:
        """`paths` are all of the project's files: its manifests show where its parts begin."""
        self._tops = {""} | {path[: path.rfind("/") + 1] for path in paths if path.endswith(MANIFESTS)}
        self._folders: dict[tuple[str, str, frozenset[str]], Verdict | None] = {}

    def verdict(self, path: str, waived: frozenset[str] = frozenset()) -> Verdict | None:
        """The outermost convention that leaves `path` out, apart from those whose reason is `waived`."""
        cut = path.rfind("/") + 1
        folder, name = path[:cut], path[cut:]
        family = _FAMILY.get(name.rpartition(".")[2].lower(), "other")
        key = (folder, family, waived)
        found = self._folders[key] if key in self._folders else self._of_folder(*key)
        if found or not _any_file_rule(family).fullmatch(name):
            return found
        for rule, pattern in _file_rules(family):
            if pattern.fullmatch(name) and rule.reason not in waived and self._holds_in(rule, folder):
                return Verdict(rule.reason)
        return None

    def _of_folder(self, folder: str, family: str, waived: frozenset[str]) -> Verdict | None:
        unjudged = []
        while folder and (folder, family, waived) not in self._folders:
            unjudged.append(folder)
            folder = _parent(folder)
        found = self._folders.setdefault((folder, family, waived), None)
        for folder in reversed(unjudged):
            found = self._folders[folder, family, waived] = found or self._ending_at(folder, family, waived)
        return found

    def _ending_at(self, folder: str, family: str, waived: frozenset[str]) -> Verdict | None:
        parent = folder
        for _ in range(min(_LONGEST_RULE, folder.count("/"))):
            parent = _parent(parent)
            for rule in _folder_rules(folder[len(parent) : -1], family):
                if rule.reason not in waived and self._holds_in(rule, parent):
                    return Verdict(rule.reason, folder)
        return None

    def _holds_in(self, rule: Rule, parent: str) -> bool:
        if rule.top and parent not in self._tops:
            return False
        if rule.under and not _has_folder(rule.under).search(parent):
            return False
        return not (rule.unless and _has_folder(rule.unless).search(parent))


def _parent(folder: str) -> str:
    return folder[: folder.rfind("/", 0, -1) + 1]


def _for_family(rules: tuple[Rule, ...], family: str) -> list[Rule]:
    return [rule for rule in rules if not rule.families or family in rule.families.split()]


def _folder_rules(names: str, family: str) -> list[Rule]:
    if not _any_folder_rule(family).fullmatch(names):
        return []
    return [rule for rule in _for_family(FOLDERS, family) if re.fullmatch(rule.pattern, names)]


@cache
def _file_rules(family: str) -> list[tuple[Rule, re.Pattern[str]]]:
    return [(rule, re.compile(rule.pattern)) for rule in _for_family(FILES, family)]


@cache
def _any_file_rule(family: str) -> re.Pattern[str]:
    return re.compile("|".join(rule.pattern for rule in _for_family(FILES, family)))


@cache
def _any_folder_rule(family: str) -> re.Pattern[str]:
    return re.compile("|".join(rule.pattern for rule in _for_family(FOLDERS, family)))


@cache
def _has_folder(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:^|/)(?:{pattern})/")
