"""Closed issues: what is never raised again, and what is raised once more."""

import pytest

from tests.support.code import as_class
from tests.support.fake_github import BOT
from tests.support.twins import fix, logic, pair, touched
from twinwatch.model import NOTHING_TO_SCAN


def opened(story, files=None):
    story.commit(files or pair(1))
    assert story.rules() == ["opened"]
    return story


def test_declined_finding_stays_closed_after_its_files_are_renamed_and_a_third_is_rewritten(story):
    opened(story).set(1, "declined")
    story.wait(200)
    moved = {f"new/{path}": "import os\n\n" + text.replace("step10", "other", 6) for path, text in pair(1).items()}
    story.commit(dict.fromkeys(pair(1)) | moved)
    assert [(skip["rule"], skip["issue"]) for skip in story.report()["skipped"]] == [("declined", story.reference(1))]


def test_one_method_of_a_declined_class_is_declined_too(local):
    def classes(*methods):
        return {
            f"{name}.py": as_class(name, *(logic(n, f"m{n}") for n in each))
            for name, each in zip("AB", methods, strict=True)
        }

    opened(local, classes((1, 2, 3, 4), (1, 2, 3, 4))).set(1, "declined")
    local.wait(40)
    local.commit(classes((1, 2, 3, 4), (5, 2, 6, 7)))
    assert local.rules() == ["declined"]


def test_issue_closed_as_a_duplicate_is_declined_without_its_label(github):
    opened(github).server.close_issue(1, "duplicate")
    github.server.entries[0]["labels"] = []
    github.wait(40)
    assert github.rules("--all") == ["declined"]


def test_deleted_issue_is_forgotten(github):
    opened(github).set(1, "declined")
    github.server.entries.clear()
    assert github.rules() == ["opened"]


def test_completed_issue_whose_copies_remain_is_raised_once_more_and_never_a_third_time(story):
    opened(story).set(1, "completed")
    story.wait(29)
    assert story.text("report") == f"{NOTHING_TO_SCAN}\n"
    story.wait(2)
    assert story.rules() == ["opened"]
    assert f"Raised once before, in {'#1' if story.name == 'github' else f'`{story.reference(1)}`'}" in story.body(2)
    story.set(2, "completed")
    story.wait(90)
    assert story.rules() == []
    story.commit(touched(pair(1)))
    assert story.rules() == ["exhausted"]


def test_rename_does_not_shorten_the_wait_to_be_raised_again(local):
    opened(local).set(1, "completed")
    local.wait(10)
    local.commit(dict.fromkeys(pair(1)) | {f"new/{path}": text for path, text in pair(1).items()})
    assert local.rules() == ["recency"]
    local.wait(40)
    assert local.rules() == ["opened"]


@pytest.mark.parametrize("closer", [BOT, None])
def test_stale_bots_close_is_no_refusal_but_waits_until_the_copies_change(github, closer):
    opened(github).server.close_issue(1, "not_planned", closer)
    github.server.entries[0]["labels"] += [] if closer else [{"name": "Stale"}]
    github.wait(60)
    github.commit({path: f"import os\n{text}" for path, text in pair(1).items()})
    assert github.rules() == ["stale"]
    github.commit({path: text.replace("else y", "else x", 1) for path, text in pair(1).items()})
    assert github.rules() == ["opened"] and "Raised once before, in #1" in github.body(2)
    github.server.close_issue(2, "not_planned", BOT)
    github.wait(60)
    github.commit(pair(1))
    assert github.rules() == ["exhausted"]


@pytest.mark.parametrize("closer", ["twinwatch", "a person"])
def test_duplication_that_returns_after_a_fix_starts_afresh(story, closer):
    opened(story)
    for number in (1, 2):
        story.commit(fix(1))
        story.report() if closer == "twinwatch" else story.set(number, "completed")
        story.wait(40)
        story.commit(pair(1))
        assert story.rules() == ["opened"]
        assert "Raised once before" not in story.body(number + 1)


def test_issue_that_a_person_reopens_is_not_closed_again_and_can_be_declined(story):
    opened(story).commit(fix(1))
    assert len(story.report()["closed"]) == 1
    story.set(1, "open")
    for _ in range(2):
        assert story.report()["closed"] == []
    story.set(1, "declined")
    assert story.states() == ["declined"]


def test_allow_list_stops_a_finding_until_it_expires(local):
    local.commit(pair(1) | {".twinwatch.toml": '[[allow]]\npaths = ["p1/"]\nreason = "why"\nexpires = 2026-03-01'})
    assert local.rules() == ["allowed"]
    local.wait(1)
    assert local.rules() == ["opened"]
