"""Without a patch, the advice says what could be shared, where, and what is in the way."""

import re

import pytest

from tests.support.code import COSTS, LANGUAGES, PRICES, SUMMARY, adviser, as_class, function, said, steps, texts
from tests.support.fixes import programs
from twinwatch.advice.steps import patch_steps
from twinwatch.refactor.fix import Fix


def recommended(files):
    return said(*(step.text for step in adviser(files).manual_steps))


def method(code):
    return code.replace("(source", "(self, source", 1).replace("Decimal(", "self.number(")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_gets_an_action(language):
    given = adviser(texts(f"renamed-{language}"))
    assert given.has_action and "would save about" in said(given.outline.code_bloat)


def test_what_differs_is_to_be_passed_in():
    text = recommended({"app/a.py": PRICES, "app/b.py": COSTS})
    assert "such as load_prices_or_costs, in a new file in app/," in text
    assert 'pass in "price" or "cost"' in text


@pytest.mark.parametrize(
    ("files", "home"),
    [
        ({"app/a.py": PRICES + function("f", steps(30)) + COSTS}, "in app/a.py,"),
        ({"app/eu/a.py": PRICES, "app/us/b.py": COSTS, "app/c.py": ""}, "in a new file in app/,"),
        ({"app/eu/a.py": PRICES, "app/us/b.py": "from app.eu.a import x\n" + COSTS}, "in a new file in app/eu/,"),
        ({"app/eu/a.py": PRICES, "app/us/b.py": COSTS}, "in a new file under app/,"),
        (
            {"eu/a.py": PRICES, "us/b.py": COSTS, "eu/pyproject.toml": "", "us/pyproject.toml": ""},
            "in a package that eu/ and us/ can both depend on",
        ),
        (
            {
                "a.py": as_class("A(Loader)", method(PRICES), function("f", steps(30))),
                "b.py": as_class("B(Loader)", method(COSTS), function("g", steps(30, 40))),
                "loader.py": "class Loader:\n    pass\n",
            },
            "in their base class Loader, in loader.py",
        ),
    ],
)
def test_the_home_exists_and_all_copies_can_reach_it(files, home):
    assert home in recommended(files)


def test_a_block_that_returns_early_says_so():
    assert "leaves the code around it with return" in recommended(texts("block-twice-in-one-function"))
    assert "leaves the code" not in recommended(texts("block-in-unlike-functions"))


def test_decorators_and_globals_are_in_the_way():
    text = recommended({"a.py": "Decimal = int\n@admin\n" + PRICES, "b.py": "Decimal = float\n@cached\n" + COSTS})
    assert "Keep @admin and @cached with the function that has it now." in text
    assert "Each copy has its own Decimal" in text


def test_a_copied_class_names_the_methods_that_can_move_as_they_are():
    text = recommended({"a.py": as_class("A", PRICES, SUMMARY), "b.py": as_class("B", COSTS, SUMMARY)})
    assert "Keep one version of weekly_summary" in text
    assert "Merge the versions of load_prices / load_costs" in text


def numbered(start, count):
    return "".join(f"    x = step{n}(x, {start + n}) if ready{n}(y) else y\n" for n in range(20, 20 + count))


def test_where_the_whole_differs_too_much_a_part_is_shared_and_only_it_counts_as_saved():
    given = adviser(
        {name: function("f", numbered(start, 20) + steps(8)) for name, start in (("a.py", 0), ("b.py", 50))}
    )
    assert "shared is a.py:19-30 and b.py:19-30. Move it into one function" in said(given.manual_steps[0].text)
    assert said(given.outline.code_bloat) == "The copies take 60 lines of code. The steps below would save about 7."


def test_a_twin_that_goes_to_a_new_file_is_said_to_move():
    [fix] = programs("python")["a-twin-moves-and-keeps-its-public-names"].fixes()
    assert fix.home not in fix.finding.file_paths
    assert said(patch_steps(fix)[0].text).startswith(f"Move {fix.name} into {fix.home}, and use it in place of ")


@pytest.mark.parametrize(("bases", "is_advised"), [(("", ""), True), (("(Feed)", "(Sheet)"), False)])
def test_a_new_base_class_is_not_advised_for_classes_with_different_ones(bases, is_advised):
    files = {
        "a.py": as_class(f"A{bases[0]}", method(PRICES), function("f", steps(30))),
        "b.py": as_class(f"B{bases[1]}", method(COSTS), function("g", steps(30, 40))),
    }
    assert ("a shared base class" in recommended(files)) is is_advised


@pytest.mark.parametrize(
    ("parents", "inherited", "is_home"),
    [("Loader", "close", True), ("Loader, Feed", "close", False), ("Loader", "load", False)],
)
def test_a_base_class_is_no_home_for_code_that_overrides_it_or_has_a_second_parent(parents, inherited, is_home):
    files = {
        name: as_class(f"{owner}({parents})", re.sub(r"def \w+", "def load", method(code)), function(own, rest))
        for name, owner, code, own, rest in (
            ("a.py", "A", PRICES, "f", steps(30)),
            ("b.py", "B", COSTS, "g", steps(30, 40)),
        )
    }
    files["loader.py"] = f"class Loader:\n    def {inherited}(self):\n        return []\n"
    assert ("their base class Loader" in recommended(files)) is is_home


def test_no_saving_is_promised_where_a_patch_would_bring_none():
    given = adviser({"a.py": PRICES, "b.py": COSTS})
    given.fix = Fix(given.finding, refusal=("It is no shorter.",), cause="no gain")
    assert "save" not in said(given.advice().code_bloat)
    assert "save" in said(given.outline.code_bloat)


def c_steps(count):
    return "".join(f"    if (has{n}(total)) total += step{n}(total, {n});\n" for n in range(count))


def test_a_loop_macro_is_no_type_and_a_label_is_not_passed():
    loop = "    EACH(list) {\n        if (skip(total)) goto END;\n    }\n"
    code = "int NAME(int total) {\n" + loop + "REST\nEND:\n    return total;\n}\n"
    one, other = (
        code.replace("NAME", name).replace("EACH", each).replace("END", f"{name}_end").replace("REST", c_steps(14))
        for name, each in (("next", "FORWARD"), ("last", "BACKWARD"))
    )
    text = recommended({"a.c": one + other})
    assert "supply the code for FORWARD or BACKWARD" in text
    assert "one type" not in text and "next_end" not in text


def test_only_what_the_code_around_a_block_uses_is_to_be_given_back():
    block = "    size := 1\n    find.Size = &size\n    low, high := size, total\n" + c_steps(13).replace(";", " }")
    block = block.replace(")) total", ")) { total")
    heads = ("".join(f"    {name}{n}(find, {n})\n    defer x.{name}{n}()\n" for n in range(9)) for name in "ab")
    one, other = (f"package a\nfunc f(find *Find, total int) {{\n{head}{block}{head}" for head in heads)
    text = recommended({"a.go": one + "    use(low, high)\n}\n", "b.go": other + "    x[low] = high + total\n}\n"})
    assert "sets low and high, which the code around it uses too" in text


@pytest.mark.parametrize(
    ("line", "word"),
    [("x = read(x)?;", "?"), ("anyhow::ensure!(x > 1);", "anyhow::ensure!"), ("y = quote! { read(#x)? };", None)],
)
def test_an_exit_in_rust_is_named_only_where_it_surely_leaves(line, word):
    def lines(name, numbers):
        return "".join(f"    x = {name}{n}(x, y) + ready{n}(y);\n" for n in numbers)

    block = lines("step", range(7)) + f"    {line}\n" + lines("step", range(7, 14))
    loops = "".join(f"    while y.more{n}() {{\n        y.take{n}(1, 2);\n    }}\n" for n in range(15))
    bodies = {"a": lines("own", range(25)) + block, "b": loops + block + loops.replace("y.", "x.y.")}
    advice = recommended({f"{n}.rs": f"fn {n}(mut x: u8, mut y: Y) -> R {{\n{body}}}\n" for n, body in bodies.items()})
    assert re.findall(r"leaves the code around it with (\S+)\.", advice) == ([word] if word else [])


@pytest.mark.parametrize(
    ("path", "head", "line"),
    [
        ("{}.go", "package p\nfunc {}(x int, y Y) {{\n", "defer shut(x)"),
        ("{}.swift", "func {}() {{\n", "defer { shut(x) }"),
    ],
)
def test_a_block_that_defers_work_says_so(path, head, line):
    def lines(name, numbers):
        return "".join(f"    x = {name}{n}(x, y) + ready{n}(y)\n" for n in numbers)

    def advice(block):
        other = "".join(f"    if y.more{n}() {{\n        y.take{n}(1, 2)\n    }}\n" for n in range(15))
        bodies = {"a": lines("own", range(25)) + block, "b": other + block + other.replace("y.", "x.y.")}
        return recommended({path.format(name): f"{head.format(name)}{body}}}\n" for name, body in bodies.items()})

    assert "What defer puts off" in advice(lines("step", range(7)) + f"    {line}\n" + lines("step", range(7, 14)))
    assert "defer" not in advice(lines("step", range(14)))


def test_a_line_that_starts_with_a_star_counts_among_those_saved():
    def saved(line):
        code = function("f", f"{steps(12)}    x = merge(\n        {line},\n    )\n")
        return adviser({"a.py": code + code.replace("def f", "def g")}).fix.lines_saved

    assert saved("**y") == saved("y") > 0
