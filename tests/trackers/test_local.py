import errno
import os
import shutil
from pathlib import Path

import pytest
import yaml

from tests.support.findings import COMMIT, NOW, draft, finding
from twinwatch.errors import TrackerError, UsageError

USERS = draft(finding("users"))
FORMATS = Path(__file__).parent.parent / "fixtures" / "formats"


def test_report_is_named_and_dated_by_the_clock_and_its_header_is_yaml(local):
    created = local.tracker(now=NOW, assignee=("ada",)).create(USERS)
    assert created.reference == "reports/duplicate-code-detector/2026-03-01-retry-loop-in-users--7573657273.md"
    assert os.listdir(local.folder) == [Path(created.reference).name]
    assert local.tracker().issues()[0].created == NOW
    header = yaml.safe_load((local.root / created.reference).read_text().split("---\n")[1])
    labelled = {"labels": ["duplicate-code"], "assignees": ["ada"]}
    assert header == {"title": USERS.title, "status": "open", "created": NOW} | labelled


def test_report_of_the_first_format_still_opens(local):
    local.folder.mkdir(parents=True)
    shutil.copy(FORMATS / "report-v1.md", local.folder)
    (issue,) = local.tracker().issues()
    assert (issue.created, issue.status, issue.finding) == (NOW, "declined", "7573657273")
    assert (issue.title, issue.labels) == (USERS.title, ("duplicate-code",))


@pytest.mark.parametrize(
    ("line", "status"),
    [("", "open"), ("Status: Declined  # on purpose\n", "declined"), ("status: 'completed'\n", "completed")],
)
def test_status_is_read_as_people_write_it(local, caplog, line, status):
    local.edit(local.tracker().create(USERS).reference, lambda text: text.replace("status: open\n", line))
    assert local.tracker().issues()[0].status == status
    assert not caplog.text


def test_unknown_status_counts_as_open_with_a_warning(local, caplog):
    local.close(local.tracker().create(USERS).reference, "wontfix")
    assert local.tracker().issues()[0].status == "open"
    assert "wontfix" in caplog.text


def test_report_without_its_header_keeps_its_day(local):
    local.edit(local.tracker(now=NOW).create(USERS).reference, lambda text: text.split("---\n", 2)[2])
    (issue,) = local.tracker().issues()
    assert (issue.created, issue.finding) == (NOW.replace(hour=0), USERS.finding.id)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "latin-1"])
def test_report_saved_in_another_encoding_is_remembered(local, encoding):
    path = local.root / local.tracker(now=NOW).create(USERS).reference
    path.write_text(path.read_text() + "café", encoding=encoding)
    assert [(issue.created, issue.finding) for issue in local.tracker().issues()] == [(NOW, USERS.finding.id)]


@pytest.mark.parametrize("damage", [b"", b"\x00\xff\x80", b"---\ntitle: cut sh", b"x" * 3_000_000], ids=len)
def test_damaged_report_is_named_and_never_overwritten(local, caplog, damage):
    first = local.tracker(now=NOW).create(USERS).reference
    (local.root / first).write_bytes(damage)
    assert local.tracker().issues() == []
    assert first in caplog.text
    assert local.tracker(now=NOW).create(USERS).reference != first
    assert (local.root / first).read_bytes() == damage


def test_two_runs_at_once_leave_one_report(local):
    first, second = local.tracker(now=NOW), local.tracker(now=NOW)
    assert first.issues() == second.issues() == []
    assert first.create(USERS).reference == second.create(USERS).reference
    assert len(os.listdir(local.folder)) == 1


def fail_with(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


def test_full_disk_leaves_no_part_of_a_report(local, monkeypatch):
    monkeypatch.setattr(os, "fsync", fail_with(errno.ENOSPC))
    with pytest.raises(TrackerError, match="No space left"):
        local.tracker().create(USERS)
    assert os.listdir(local.folder) == []


def test_file_system_without_hard_links_gets_reports_and_loses_none(local, monkeypatch):
    monkeypatch.setattr(os, "link", fail_with(errno.EPERM))
    local.close(local.tracker(now=NOW).create(USERS).reference, "completed")
    local.tracker(now=NOW).create(USERS)
    assert sorted(issue.status for issue in local.tracker().issues()) == ["completed", "open"]


@pytest.mark.parametrize("target", ["../elsewhere", "../missing", ".git"])
def test_symlink_out_of_the_working_tree_is_refused(local, target):
    (local.root / ".git").mkdir()
    (local.root.parent / "elsewhere").mkdir()
    (local.root / "reports").symlink_to(target)
    with pytest.raises(UsageError, match="leads out of the working tree"):
        local.tracker()


def test_symlink_in_a_reports_place_is_neither_read_nor_written_through(local, caplog):
    path = local.root / local.tracker(now=NOW).create(USERS).reference
    path.unlink()
    path.symlink_to(local.root.parent / "outside.md")
    assert local.tracker().issues() == [] and "not a plain file" in caplog.text
    local.tracker(now=NOW).create(USERS)
    assert not (local.root.parent / "outside.md").exists()


def test_file_in_the_folders_place_is_a_usage_error(local):
    (local.root / "reports").write_text("")
    with pytest.raises(UsageError, match="not a folder"):
        local.tracker()


def test_folder_outside_the_repository_may_be_named_and_gets_no_links(local, tmp_path):
    outside, copy = local.tracker(reports_dir=local.root / ".." / "out"), USERS.finding.copies[0]
    assert Path(outside.create(USERS).reference).parent == tmp_path / "out"
    assert outside.link(copy, COMMIT) is None
    assert local.tracker().link(copy, COMMIT) == "../../users/a.py#L10-L24"
