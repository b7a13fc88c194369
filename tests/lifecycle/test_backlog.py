"""What a cooldown, the ceiling or the limit put off is not lost when it leaves the window."""

from tests.support.twins import fix, logic, pair, pairs
from twinwatch.model import NOTHING_TO_SCAN


def test_finding_that_a_cooldown_put_off_is_opened_after_it_left_the_window(story):
    story.commit(pair(1))
    story.report()
    story.wait(1)
    story.commit({"p1/a.py": pair(1)["p1/a.py"] + "\n" + logic(2, "more"), "other.py": logic(2)})
    assert sorted(story.rules()) == ["cooldown", "recency"]
    story.wait(4)
    assert story.rules("--no-cache") == ["cooldown"]
    story.wait(3)
    assert story.rules("--no-cache") == ["opened"]
    assert "Analyzed Files: 3" in story.body(2)
    assert story.text("report") == f"{NOTHING_TO_SCAN}\n"


def test_what_the_limit_put_off_is_reconsidered_for_30_days(local):
    local.commit(pairs(1, 2, 3))
    assert local.rules("--max-issues", 1) == ["opened", "limit", "limit"]
    local.wait(29)
    assert local.rules("--reconsider-days", 0) == []
    assert local.rules("--max-issues", 1) == ["opened", "limit"]
    local.wait(2)
    assert local.rules() == []


def test_run_over_all_files_leaves_its_backlog_to_the_daily_runs(local):
    local.commit(pairs(1, 2))
    local.wait(400)
    local.report("--all", "--max-issues", 1)
    local.wait(1)
    assert local.rules() == ["opened"]


def test_ceiling_holds_until_an_issue_is_closed(story):
    story.commit(pair(1))
    story.report()
    story.wait(60)
    story.commit(pair(2))
    assert story.rules("--max-open", 1) == ["ceiling"]
    story.wait(20)
    story.commit(fix(1))
    result = story.report("--max-open", 1)
    assert (len(result["closed"]), len(result["opened"])) == (1, 1)


def test_older_finding_that_nothing_put_off_stays_outside_the_window(local):
    local.commit(pair(1))
    local.wait(10)
    local.commit(pair(2))
    assert local.rules() == ["opened"]
    local.wait(1)
    assert local.rules() == ["recency"]
