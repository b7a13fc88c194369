from dataclasses import replace

import pytest

from tests.support.findings import finding, issue
from twinwatch.marker import Run
from twinwatch.triage.doubles import doubles


def opened(number, days_old, serial):
    ours = issue(number, finding("users"), days_old)
    return replace(ours, marker=replace(ours.marker, run=Run(serial, serial, serial, None, 0, False)))


@pytest.mark.parametrize(("serial", "merged"), [(1, [2]), (2, [])])
def test_issue_is_merged_unasked_only_if_its_run_did_not_see_the_older_one(serial, merged):
    assert [change.issue.reference for change in doubles([opened(1, 9, 1), opened(2, 8, serial)])] == merged
