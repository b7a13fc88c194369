"""The format of a local report: a few `key: value` lines between two `---`, then the issue's body.

The lines are valid YAML, so GitHub and editors show them as a table. People edit them, so reading is lenient.
"""

import json
import logging
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import cast, get_args

from twinwatch.clock import parse_time
from twinwatch.issues import Draft, Issue, Status

log = logging.getLogger(__name__)

OUR_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-[a-z0-9-]+--[a-z0-9]+(?:-\d+)?\.md")
_HEADER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n+|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+)[ \t]*:(.*)$", re.MULTILINE)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.+)$", re.MULTILINE)


def file_name(draft: Draft, created: datetime, attempt: int) -> str:
    """Lower-case ASCII only, so that it means the same on every file system."""
    words = re.sub("[^a-z0-9]+", "-", draft.finding.name.lower())[:60].strip("-") or "finding"
    finding = re.sub("[^a-z0-9]", "", draft.finding.id.lower())[:16]
    return f"{created.date().isoformat()}-{words}--{finding}{f'-{attempt}' if attempt > 1 else ''}.md"


def compose(draft: Draft, created: datetime, labels: Sequence[str], assignees: Sequence[str]) -> str:
    fields = {
        "title": json.dumps(draft.title, ensure_ascii=False),
        "status": "open",
        "created": _stamp(created),
        "labels": json.dumps(labels),
        "assignees": json.dumps(assignees),
    }
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in fields.items()), "---\n\n", draft.body])


def recompose(text: str, fields: Mapping[str, str | datetime], body: str) -> str:
    """A report with those fields set and a new body. Its other fields and its line ends stay."""
    header = _HEADER.match(text.replace("\r\n", "\n"))
    lines = (header[1] or "").split("\n")[:-1] if header else []
    for key, value in fields.items():
        written = _stamp(value) if isinstance(value, datetime) else value
        line = f"{key}: {json.dumps(written, ensure_ascii=False) if key == 'title' else written}"
        places = [at for at, each in enumerate(lines) if (field := _FIELD.match(each)) and field[1].lower() == key]
        at = places[-1] if places else len(lines)
        lines[at : at + 1] = [line]
    return "\n".join(["---", *lines, "---", "", body]).replace("\n", "\r\n" if "\r\n" in text else "\n")


def _stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat().replace("+00:00", "Z")


def parse(text: str, reference: str, modified: datetime) -> Issue:
    """The issue in a Markdown file, with its marker not yet read."""
    text = text.replace("\r\n", "\n")
    header = _HEADER.match(text)
    fields = {key.lower(): value.strip() for key, value in _FIELD.findall(header[1] or "")} if header else {}
    body = text[header.end() :] if header else text
    name = reference.rpartition("/")[2]
    heading, dated = _HEADING.search(body), OUR_NAME.fullmatch(name)
    status = _status(fields.get("status", ""), reference)
    return Issue(
        reference,
        _time(fields.get("created", "")) or _time(dated[1] if dated else "") or modified,
        status,
        title=_text(fields.get("title", "")) or (heading[1].strip() if heading else name),
        body=body,
        labels=_list(fields.get("labels", "")),
        updated=modified,
        closed=None if status == "open" else _time(fields.get("closed", "")) or modified,
    )


def _text(value: str) -> str:
    try:
        if value.startswith('"'):
            return str(json.JSONDecoder().raw_decode(value)[0])
    except ValueError:
        pass
    return value.partition(" #")[0].strip().strip("'\"")


def _list(value: str) -> tuple[str, ...]:
    return tuple(filter(None, (_text(entry.strip()) for entry in value.strip("[]").split(","))))


def _time(value: str) -> datetime | None:
    try:
        return parse_time(_text(value))
    except ValueError:
        return None


def _status(value: str, reference: str) -> Status:
    status = _text(value).lower() or "open"
    if status in get_args(Status):
        return cast(Status, status)
    log.warning("%s has the status %r, and counts as open. Write open, completed or declined.", reference, status[:40])
    return "open"
