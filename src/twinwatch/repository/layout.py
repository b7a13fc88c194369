"""Applies the conventions to one project's paths. Each folder is judged once for each family of languages."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from twinwatch.repository.conventions import FAMILIES, FILES, FOLDERS, MANIFESTS, Rule

_FAMILY = {extension: family for family, extensions in FAMILIES.items() for extension in extensions.split()}


class Verdict(NamedTuple):
    reason: str
    folder: str = ""
    """The folder that is left out, ending in `/`; empty when the file's own name decides."""


class Layout:
    def __init__(self, paths: Iterable[str]) -> None:
        """`paths` are all of the project's files: its manifests show where its parts begin."""
        self._tops = {""} | {path[: path.rfind("/") + 1] for path in paths if path.endswith(MANIFESTS)}
        self._folders: dict[tuple[str, str], tuple[Verdict, ...]] = {}

    def verdicts(self, path: str) -> tuple[Verdict, ...]:
        """Every convention that leaves `path` out, outermost first."""
        cut = path.rfind("/") + 1
        folder, name = path[:cut], path[cut:]
        family = _FAMILY.get(name.rpartition(".")[2].lower(), "other")
        found = self._folders.get((folder, family))
        if found is None:
            found = self._of_folder(folder, family)
        if _any_file_rule(family).fullmatch(name):
            rules = (rule for rule, pattern in _file_rules(family) if pattern.fullmatch(name))
            found += tuple([Verdict(rule.reason) for rule in rules if self._holds_in(rule, folder)])
        return found

    def _of_folder(self, folder: str, family: str) -> tuple[Verdict, ...]:
        found: tuple[Verdict, ...] = ()
        starts = [0]
        for slash in re.finditer("/", folder):
            key = (folder[: slash.end()], family)
            if key not in self._folders:
                self._folders[key] = found + self._ending_at(key[0], starts[-_LONGEST_RULE:], family)
            found = self._folders[key]
            starts.append(slash.end())
        self._folders[folder, family] = found
        return found

    def _ending_at(self, folder: str, starts: list[int], family: str) -> tuple[Verdict, ...]:
        return tuple(
            Verdict(rule.reason, folder)
            for start in starts
            for rule in _folder_rules(folder[start:-1], family)
            if self._holds_in(rule, folder[:start])
        )

    def _holds_in(self, rule: Rule, parent: str) -> bool:
        if rule.top and parent not in self._tops:
            return False
        if rule.under and not _has_folder(rule.under).search(parent):
            return False
        return not (rule.unless and _has_folder(rule.unless).search(parent))


_LONGEST_RULE = 3
"""The most folder names that one pattern spans."""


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
