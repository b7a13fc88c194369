import json
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.findings import COMMIT, NOW, finding, scan, shape
from twinwatch.issues import Issue
from twinwatch.marker import LIMIT, MarkerError, encode, find
from twinwatch.output.revision import digests
from twinwatch.settings import Settings
from twinwatch.triage.identity import mark
from twinwatch.triage.plan import triage

FORMATS = Path(__file__).parent.parent / "fixtures" / "formats"
MARKER = mark(finding("users"), COMMIT)
TEXT = encode(MARKER)


def with_data(data):
    return TEXT.replace(TEXT.split()[4], b64encode(zlib.compress(data)).decode())


def with_keys(**keys):
    return with_data(json.dumps(json.loads(zlib.decompress(b64decode(TEXT.split()[4]))) | keys).encode())


def test_marker_of_the_first_format_still_opens_and_still_recognises_its_code():
    stored = json.loads((FORMATS / "marker-v1.json").read_text(encoding="utf-8"))
    marker = find(stored["marker"])
    assert (marker.finding, marker.commit, marker.pattern_key) == ("7573657273", COMMIT, "users-a-users-b")
    assert [(copy.path, copy.start_line, copy.end_line, copy.symbol) for copy in marker.copies] == [
        ("users/a.py", 10, 24, "users_0"),
        ("users/b.py", 30, 44, "users_1"),
    ]
    later = scan(
        finding("files", "users/a.py", "users/b.py"),
        finding("file", "users/a.py", "x.py"),
        finding("code", code=stored["shape"]),
    )
    skipped = triage(later, [Issue(1, NOW, marker=marker)], Settings(), NOW).skipped
    assert [skip.rule for skip in skipped] == ["recency", "cooldown", "open"]


@settings(deadline=None)
@given(st.text(min_size=1), st.text(min_size=1))
def test_any_path_and_symbol_come_back(path, symbol):
    marker = mark(finding("odd", path, "b\udcff.py", symbol=symbol), None)
    assert find(f"Text\r\n\r\n{encode(marker)}\r\n") == marker


def test_keys_added_by_a_later_release_are_passed_over():
    assert find(with_keys(previous=7)) == MARKER


@pytest.mark.parametrize("body", ["```\n{}\n```", "~~~~ md\r\n```\r\n{}\r\n~~~~\r\n", "> {}", "It wrote `{}`.", "None"])
def test_marker_that_is_only_being_discussed_does_not_count(body):
    assert find(body.format(TEXT)) is None


@pytest.mark.parametrize("body", ["```\nleft open\n\n{}", "Typed against it{}and after", "{}\n```\n{} \n```"])
def test_marker_outlives_careless_edits(body):
    assert find(body.format(TEXT, encode(mark(finding("quoted"), None)))) == MARKER


@pytest.mark.parametrize(
    "text",
    [
        TEXT[:-30],
        TEXT[:-30] + " -->",
        "<!-- twinwatch:finding -->",
        with_data(b"[]"),
        with_data(b"[" * 100_000),
        with_data(b" " * 5_000_000 + b"{}"),
        with_keys(pattern_key=[]),
        with_keys(fingerprints=[]),
        with_keys(copies=[7]),
    ],
    ids=len,
)
def test_damage_is_told(text):
    with pytest.raises(MarkerError, match="damaged"):
        find(text)


@settings(deadline=None)
@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.text(max_size=4))
def test_no_edit_gives_other_copies_or_another_exception(at, length, typed):
    with suppress(MarkerError):
        marker = find(TEXT[:at] + typed + TEXT[at + length :])
        assert marker is None or marker.copies == MARKER.copies


def test_marker_keeps_to_its_limit_with_any_number_of_files():
    marker = mark(finding("huge", *(f"{shape(n, 40)}.py" for n in range(4000))), COMMIT)
    assert len(encode(marker)) <= LIMIT
    assert find(encode(marker)) == marker and len(marker.copies) >= 2


def test_marker_with_every_optional_key_still_opens():
    marker = find((FORMATS / "marker-v1-merged.txt").read_text())
    assert (marker.resolution, marker.merged_into, marker.uncommitted) == ("merged", 1, True)
    assert (marker.run, marker.wording) == ((2, 1, 3, marker.commit, 1772107200, True), "0123456789ab")
    assert marker.copies[0].lines == 15
    assert marker.written[:2] == digests(
        "[duplicate-code] Duplicate Code: retry loop in users", "# Duplicate Code Detected: retry loop in users"
    )
