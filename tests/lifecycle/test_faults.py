"""Whole runs over HTTP, on a bad day."""

import copy
import threading

import pytest

from tests.support.findings import finding
from tests.support.github_proxy import HANG_UP, Reply
from tests.support.twins import fix, logic, pair, pairs
from twinwatch.commands.report import report
from twinwatch.commands.request import open_request
from twinwatch.marker import encode
from twinwatch.trackers import github_api
from twinwatch.triage.identity import mark


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(github_api, "_PAUSES", (0, 0))


@pytest.fixture
def fixed(github):
    github.commit(pair(1))
    github.report()
    github.commit(fix(1))
    return github


def test_run_killed_after_any_write_ends_as_an_unbroken_run_would(github, monkeypatch):
    github.commit(pairs(1, 2))
    github.report()
    github.commit(fix(1) | {"third.py": logic(2)} | pairs(3, 4, 5, 6))
    server, now = github.server, github.now
    start = copy.deepcopy((server.entries, server.comments))
    server.requests.clear()
    github.report()
    unbroken, writes, send = github.contents(), len(server.writes), github_api.Api.send
    assert writes == 6

    def dying(self, job, verb, *rest, **options):
        reply = send(self, job, verb, *rest, **options)
        if len(server.writes) == last:
            raise KeyboardInterrupt
        return reply

    # After its last write a run is whole, and the next one is a run of its own.
    for last in range(1, writes):  # noqa: B007
        server.entries, server.comments = copy.deepcopy(start)
        server.requests.clear()
        with monkeypatch.context() as patch:
            patch.setattr(github_api.Api, "send", dying)
            github.now = now
            github.text("report", code=130)
        github.now = now
        github.report()
        assert github.contents() == unbroken


def test_two_runs_at_once_leave_no_lasting_double(github, monkeypatch):
    github.commit(pair(1))
    github.report("--dry-run")
    both, answer = threading.Barrier(2, timeout=60), github.server.answer

    def together(request):
        if request.method == "POST" and request.path.endswith("/issues"):
            both.wait()
        return answer(request)

    monkeypatch.setattr(github.server, "answer", together)
    request = open_request(github.root, {"tracker": "github", "now": github.now, "jobs": 1})
    threads = [threading.Thread(target=report, args=(request,)) for _ in range(2)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert github.states() == ["open", "open"]
    assert [(each["issue"], each["into"]) for each in github.report()["closed"]] == [(2, 1)]
    github.commit(fix(1))
    github.report()
    github.wait(40)
    github.commit(pair(1))
    monkeypatch.setattr(github.server, "answer", answer)
    assert github.rules() == ["opened"]


@pytest.mark.parametrize("reply", [HANG_UP, Reply(502)])
@pytest.mark.parametrize("write", ["POST .*/comments", "PATCH"])
def test_lost_reply_to_a_comment_or_a_close_leaves_one_of_each(fixed, write, reply):
    fixed.server.fail(write, reply, carried_out=True)
    assert len(fixed.report()["closed"]) == len(fixed.server.comments) == 1


def test_strangers_copy_of_our_comment_does_not_stand_for_it(fixed):
    fixed.server.fail("PATCH", Reply(500), times=3)
    fixed.text("report", code=3)
    fixed.server.comments[0]["user"] = {"login": "stranger"}
    fixed.report()
    assert len(fixed.server.comments) == 2


def test_locked_issue_is_closed_without_a_comment(fixed):
    fixed.server.fail("POST .*/comments", Reply(403, {"message": "Unable to create comment because issue is locked."}))
    assert len(fixed.report()["closed"]) == 1 and "#1 is locked" in fixed.shown.err


def test_issue_that_was_declined_or_deleted_while_the_list_lags_is_not_written_to(fixed):
    listed = Reply(200, copy.deepcopy(fixed.server.entries))
    fixed.set(1, "declined")
    fixed.server.requests.clear()
    fixed.server.fail(r"GET .*/issues\?", listed, times=2)
    assert fixed.report()["closed"] == []
    fixed.server.fail("GET .*/issues/1$", Reply(410, {"message": "This issue was deleted"}))
    assert fixed.report()["closed"] == [] and fixed.server.writes == []


def test_nothing_is_written_unless_every_earlier_issue_was_read(fixed):
    for _ in range(100):
        fixed.server.add_issue()
    fixed.commit(pair(2))
    fixed.server.requests.clear()
    fixed.server.fail("after=100", Reply(500), times=3)
    fixed.text("report", code=3)
    assert fixed.server.writes == []


@pytest.mark.parametrize("damage", [("finding v1 ", "finding v2 "), (" -->", "A!-->")])
def test_issue_with_a_marker_that_cannot_be_read_is_left_alone(fixed, damage):
    fixed.edit(1, lambda body: body.replace(*damage))
    before = fixed.contents()
    fixed.report()
    assert "The marker in #1" in fixed.shown.err and fixed.contents() == before


def test_strangers_marker_neither_silences_nor_steers(fixed):
    fixed.server.entries[0]["user"] = {"login": "stranger"}
    assert fixed.report()["closed"] == []
    fixed.commit(pair(1))
    assert fixed.rules() == ["opened"] and fixed.server.entries[0]["state"] == "open"


def test_requests_of_a_whole_run_do_not_grow_with_5000_issues(fixed):
    for number in range(4999):
        if number % 100:
            fixed.server.add_issue(f"Crash {number} in p2/a.py", "It broke.", author=f"user{number}")
        else:
            ours = fixed.server.add_issue("Ours", encode(mark(finding(f"f{number}"), None)), author="maintainer")
            fixed.server.close_issue(ours["number"], "not_planned")
    fixed.commit(pair(2))
    fixed.server.requests.clear()
    result = fixed.report()
    assert (len(result["closed"]), len(result["opened"])) == (1, 1)
    assert fixed.server.count(r"/issues\?") == 50 and len(fixed.server.requests) <= 50 + 11
