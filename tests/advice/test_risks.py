"""Bug Risk names a difference only when it is real and looks like an accident."""

import pytest

from tests.support.code import COSTS, PRICES, advice, as_class, function, said, steps

NONE = "twinwatch knows a few kinds of accident, such as a lost check, and saw none. Others may be there."


def before_the_end(code, lines):
    return code.replace("    return", f"{lines}\n    return")


def risks(one, other):
    return said(*advice({"a.py": one, "b.py": other}).bug_risks)


def test_a_check_that_one_copy_lacks_is_named():
    guarded = PRICES.replace("        if code in", "        if amount < 0:\n            continue\n        if code in")
    assert risks(guarded, COSTS) == "load_costs lacks the check if amount < 0: continue of a.py:12."
    assert risks(COSTS, guarded) == "load_costs lacks the check if amount < 0: continue of b.py:12."


def test_it_is_found_in_a_method_of_a_copied_class():
    other = function("other", steps(12))
    guarded = before_the_end(PRICES, "    if not prices:\n        raise Empty(source)")
    assert "lacks the check if not prices" in risks(as_class("A", guarded, other), as_class("B", PRICES, other))


@pytest.mark.parametrize(
    ("one", "other", "named"),
    [
        ("    send({'to': source, 'unit': currency})", "    send({'to': source})", "lacks the key 'unit': currency"),
        ("    send(source, timeout=5)", "    send(source)", "lacks the key timeout=5"),
        ("    source.close()", "", "lacks the clean-up source.close()"),
        ("    note(len(prices) < 9)", "    note(len(prices) <= 9)", "len(prices) < 9 where"),
        ("    note(source - currency)", "    note(currency - source)", "has currency - source."),
        (
            "    if source and currency:\n        note(1)",
            "    if source:\n        note(1)",
            "source and currency where",
        ),
        (
            "    if not isinstance(source, dict) or currency not in source:\n        note(1)",
            "    if currency not in source:\n        note(1)",
            "not isinstance(source, dict) or currency not in source where",
        ),
    ],
)
def test_other_accidents_are_named(one, other, named):
    assert named in risks(before_the_end(PRICES, one), before_the_end(PRICES, other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        pytest.param("    log.info('done')", "", id="a log line"),
        pytest.param("    send(source, 'Subject:')", "    send(source)", id="an argument that is no key"),
        pytest.param("    if not prices:\n        raise Empty()", "    require(prices)", id="a check made another way"),
        pytest.param("    lock = take()\n    if not lock:\n        raise Busy()", "", id="a check of its own variable"),
        pytest.param("    a = f()\n    if a:\n        raise E()", "    a = g()", id="a check of another call"),
        pytest.param(
            "    note(source < 1, currency + 1)", "    note(source <= 1, currency - 1)", id="mirrored operators"
        ),
    ],
)
def test_differences_on_purpose_are_not(one, other):
    assert risks(before_the_end(PRICES, one), before_the_end(PRICES, other)) == NONE


def test_functions_that_do_opposite_things_differ_on_purpose():
    guarded = before_the_end(PRICES, "    if not prices:\n        raise Empty(source)")
    assert risks(guarded.replace("load_prices", "add_prices"), PRICES.replace("load_prices", "remove_prices")) == NONE
