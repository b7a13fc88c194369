"""Asks `git blame` which commit made the latest of some copies."""

import re
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from twinwatch.model import Copy, Origin
from twinwatch.repository.git import OFFLINE, Git, decode

_MOST_FILES = 12
_SECONDS = 8.0
"""For one finding. A long history can take minutes, and one sentence of an issue is not worth them."""
_SHARE = 0.25
"""Of a copy's lines. Fewer that are older than the rest were there before the copy was."""
_TIDYING = re.compile(
    r"(?i)prettier|clippy|\b(?:go|rust|scala)fmt|\b(?:re|swift-?|clang-)format|^format\b|formatting|\blint|code ?style"
)
"""In the subject of a commit that only laid the code out anew."""
_TIMES = re.compile(r"(\d{1,11}) (\d{1,11}) ([-+][01]\d[0-5]\d)")
_LINE = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+)[^\n]*\n((?:[^\t][^\n]*\n)*)\t([^\n]*)", re.MULTILINE)


class _Commit(NamedTuple):
    time: tuple[int, int]
    """The committer's and then the author's, as a rebase gives many commits one committer's time."""
    id: str
    subject: str
    is_cut_off: bool
    """Whether a shallow clone ends at it, so that its lines may be older."""
    day: date
    """As `git blame` prints it: the author's, in their time zone."""


def origin_of(git: Git, commit: str, copies: Sequence[Copy]) -> Origin | None:
    """None where the history that is at hand does not tell. Nothing is fetched."""
    paths = list(dict.fromkeys(copy.path for copy in copies))
    if len(paths) > _MOST_FILES:
        return None
    is_shallow = git.text("rev-parse", "--is-shallow-repository") == "true"
    deadline, blamed = time.monotonic() + _SECONDS, dict[Copy, Counter[_Commit]]()
    for path in paths:
        own = [copy for copy in copies if copy.path == path]
        lines = _blame(git, commit, own, deadline, is_shallow)
        for copy in own:
            counts = Counter(each for line, each in lines.items() if copy.start_line <= line <= copy.end_line)
            # What a formatter rewrote was there before.
            counts -= Counter({each: count for each, count in counts.items() if _TIDYING.search(each.subject)})
            if not counts:
                return None
            blamed[copy] = counts
    births = {copy: _birth(counts) for copy, counts in blamed.items()}
    ids = sorted({each.id for each in births.values()})
    # Ancestry decides where it can, as a rebase gives many commits one time.
    tips = git.run("merge-base", "--independent", *ids, variables=OFFLINE, ok=(0, 1, 128)).decode().split()
    latest = max((each for each in births.values() if each.id in tips), default=None)
    if latest is None or latest.is_cut_off or not all(_bears_out(counts, latest) for counts in blamed.values()):
        return None
    return Origin(tuple(copy for copy in copies if births[copy] == latest), latest.id, latest.day, latest.subject)


def _birth(counts: Counter[_Commit]) -> _Commit:
    return min([each for each, count in counts.items() if count >= _SHARE * counts.total()] or counts)


def _bears_out(counts: Counter[_Commit], latest: _Commit) -> bool:
    """Whether most of a copy's lines are from that commit, if it made the copy, and otherwise from before it."""
    earlier = sum(count for each, count in counts.items() if each != latest and each.time <= latest.time)
    return 2 * (counts[latest] if _birth(counts) == latest else earlier) > counts.total()


def _blame(git: Git, commit: str, copies: list[Copy], deadline: float, is_shallow: bool) -> dict[int, _Commit]:
    """The lines of one file that hold a word, by number. Empty where git fails or takes too long."""
    ranges = [f"-L{copy.start_line},{copy.end_line}" for copy in copies]
    options = ("--line-porcelain", "--no-textconv", "--ignore-revs-file=", "--encoding=UTF-8", *ranges)
    # Ignoring white space sees through indentation, but can pair old lines with a new copy. The older date holds.
    processes = [
        git.start(
            "-c", "blame.showRoot=false", "blame", *flags, *options, commit, "--", copies[0].path,
            variables=OFFLINE, piped=False,
        )
        for flags in (["-w"], [])
    ]  # fmt: skip
    loose, strict = (_commits(process, deadline, is_shallow) for process in processes)
    return {line: min(each, strict[line], key=lambda c: c.time) for line, each in loose.items() if line in strict}


def _commits(process: subprocess.Popen[bytes], deadline: float, is_shallow: bool) -> dict[int, _Commit]:
    try:
        output, _ = process.communicate(timeout=max(0.1, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()
        return {}
    found = {}
    for id_, line, head, text in _LINE.findall(decode(output) if process.returncode == 0 else ""):
        fields = dict(each.partition(" ")[::2] for each in head.split("\n"))
        times = _TIMES.fullmatch(
            " ".join(fields.get(key, "") for key in ("committer-time", "author-time", "author-tz"))
        )
        if re.search(r"\w", text) and times:
            day = datetime.fromtimestamp(int(times[2]), datetime.strptime(times[3], "%z").tzinfo).date()
            is_cut_off = is_shallow and "boundary" in fields
            found[int(line)] = _Commit((int(times[1]), int(times[2])), id_, fields.get("summary", ""), is_cut_off, day)
    return found
