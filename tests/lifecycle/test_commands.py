"""`twinwatch issues`."""

import pytest

from tests.support.twins import fix, logic, pair, pairs


@pytest.fixture
def three(story):
    story.commit(pairs(1, 2, 3))
    story.report()
    return story


def test_dismissed_issues_are_never_raised_again_even_if_they_were_closed(three):
    three.set(2, "completed")
    names = (three.reference(1), three.run("issues list")["issues"][1]["finding"])
    before = three.contents()
    assert three.text("issues dismiss", *names, "--dry-run").count("Would close") == 2 and three.contents() == before
    assert len(three.run("issues dismiss", *names, "--reason", "Kept apart")["closed"]) == 2
    assert three.states() == ["declined", "declined", "open"] and "Reason: Kept apart" in three.comments(1)
    assert three.text("issues dismiss", *names) == "Nothing to change.\n"
    three.run("issues dismiss", "--all")
    three.wait(100)
    assert three.rules("--all") == ["declined"] * 3
    assert three.run("issues list", "--state", "open")["issues"] == []


def test_one_wrong_name_and_nothing_is_dismissed(github):
    github.commit(pair(1))
    github.report()
    github.server.add_issue("[duplicate-code] Duplicate Code: from another bot")
    before = github.contents()
    for names, told in (([1, 9], "no issue '9'"), (["#1", 2], "#2 has no marker"), ([], "pass --all")):
        github.text("issues dismiss", *names, code=2)
        assert told in github.shown.err and github.contents() == before
    assert github.states() == ["open"]


def test_sync_closes_and_updates_and_opens_nothing(three):
    three.commit(fix(1) | pair(4) | {"third.py": logic(2)})
    three.wait(100)
    result = three.run("issues sync")
    assert (len(result["closed"]), len(result["updated"])) == (1, 1)
    assert sorted(three.states()) == ["fixed", "open", "open"]


def test_merged_issues_share_the_fate_of_the_oldest(three):
    first, second, third = (three.reference(number) for number in (1, 2, 3))
    assert three.run("issues merge")["closed"] == []
    (closed,) = three.run("issues merge", third, second)["closed"]
    assert {closed["issue"], closed["into"]} == {second, third} and first not in closed.values()
    three.wait(100)
    assert three.rules("--all") == ["open"] * 3
    three.run("issues dismiss", closed["into"])
    assert sorted(three.rules("--all")) == ["declined", "declined", "open"]


def test_merge_finds_issues_whose_copies_have_become_one_finding(github):
    github.commit(pair(1))
    github.report()
    github.server.unlisted.add(1)
    github.wait(40)
    drifted = logic(1).replace("step100", "other")
    github.commit({"c.py": drifted, "d.py": drifted})
    github.report("--exclude", "p1/")
    github.server.unlisted.clear()
    assert [(each["issue"], each["into"]) for each in github.run("issues merge")["closed"]] == [(2, 1)]
    assert "Merged into #1" in github.comments(2) and "`c.py (lines 1-22)`" in github.comments(2)
