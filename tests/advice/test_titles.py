"""Titles and helper names say what the code does."""

import re

import pytest

from tests.support.code import (
    COSTS,
    PRICES,
    SUMMARY,
    adviser,
    as_class,
    findings,
    function,
    parser_of,
    said,
    steps,
    texts,
)
from twinwatch.advice.comments import purpose_in
from twinwatch.advice.title import helper_name
from twinwatch.matching.purpose import of_names


def in_two_functions(block, after="    use(x)\n"):
    """Amid code that is not alike."""
    loops = "".join(f"    while y.more{n}():\n        y.take{n}(1, 2)\n" for n in range(15))
    return {
        "a.py": function("first", steps(25) + block + after + steps(5, 90)),
        "b.py": function("second", loops + block + f"    assert x\n{after}" + loops.replace("y.", "x.y.")),
    }


@pytest.mark.parametrize(
    ("names", "purpose"),
    [
        (["load_prices", "load_costs"], "loading prices and costs"),
        (["getTCPConnections", "getUDPConnections"], "getting TCP and UDP connections"),
        (["HideWindowCallback", "DestroyWindowCallback"], "handling hide and destroy window"),
        (["add_done_callback", "remove_done_callback"], "adding and removing done callback"),
        (["listKeyDown", "listKeyDown"], "handling list key down"),
        (["read_bytes", "write_bytes"], "reading and writing bytes"),
        (["SSHKeyUpload", "SSHSigningKeyUpload"], "uploading SSH key"),
        (["tr_format_future_time", "tr_format_past_time", "tr_format_time"], "formatting time"),
        (["isValidName"], "checking for valid name"),
        (["IntToString", "UintToString"], "int and uint to string logic"),
        (["find_by_user", "hide_passwords_for_user"], "None"),
        (["user_list"], "user list logic"),
        (["cart_total", "quote_total"], "cart and quote total logic"),
        (["isWritable"], "checking whether it is writable"),
        (["can_edit"], "checking whether it can edit"),
        (["Meter_validateName", "Screen_validateName"], "validating meter and screen name"),
        (["container_resize_tiled"], "resizing tiled container"),
        (["hash_table_insert"], "inserting hash table"),
        (["lastUpdateTime"], "last update time logic"),
        (["withLoginAccount"], "with login account logic"),
        (["midRebaseCommandEnabled"], "mid rebase command enabled logic"),
        (["process_handshake_command"], "processing handshake command"),
        (["on_send"], "handling send"),
        (["open_store", "create_backend", "create_index"], "None"),
        (["add", "add_teams", "add_spike"], "adding"),
    ],
)
def test_names_are_put_in_words(names, purpose):
    assert str(of_names(names)) == purpose


@pytest.mark.parametrize(
    ("case", "title", "name"),
    [
        ("renamed-python", "loading costs and prices in costs.py and prices.py", "load_costs_or_prices"),
        ("block-in-unlike-functions", "collecting prices", "collect_prices"),
    ],
)
def test_the_title_and_the_helper_have_one_source(case, title, name):
    files = texts(case)
    assert adviser(files).title.startswith(title)
    assert helper_name(findings(files)[0], parser_of(files)) == name


def test_a_vague_name_gives_way_to_the_comment():
    code = PRICES.replace(
        "def load_prices(source, currency):", 'def go(source, currency):\n    """Parses the price list, fast."""'
    )
    assert adviser({"a.py": code, "b.py": code}).title == "parsing the price list in go() of a.py and b.py"


BRANCHES = "".join(f"    if y.kind{n}():\n        y.emit(x, {n} + y.size{n})\n" for n in range(6))


@pytest.mark.parametrize(
    ("block", "purpose"),
    [
        ("    # Rotate the audit logs\n" + BRANCHES, "rotating the audit logs"),
        (BRANCHES + "    print('old backups', x)\n    print('new backups', y)\n", "printing output"),
        (BRANCHES + "    if y.bad():\n        y.refreshAccessToken(x)\n", "refreshing access token"),
    ],
)
def test_a_block_is_named_from_its_comment_its_output_or_its_calls(block, purpose):
    assert adviser(in_two_functions(block)).title == f"{purpose} in first and second"


def test_a_copied_class_is_named_for_its_largest_functions():
    title = adviser({"a.py": as_class("A", PRICES, SUMMARY), "b.py": as_class("B", COSTS, SUMMARY)}).title
    assert title.startswith("loading prices and costs")


def test_many_copies_are_counted_and_placed():
    files = {f"feeds/reader{n}.py": PRICES for n in range(6)}
    assert findings(files)[0].name == adviser(files).title == "loading prices in 6 files under feeds"


def test_closures_of_a_class_are_not_called_its_versions():
    body = "".join(f"            if (row.has{n}()) sink.publishRow(row.get{n}(), {n});\n" for n in range(11))
    holder = "    static final Task {0} = wrap(row -> {{\n{1}    }});\n"
    files = {"Tasks.java": "class Tasks {\n" + "".join(holder.format(name, body) for name in "AB") + "}\n"}
    assert adviser(files).title == "publishing row in Tasks.java"


SLOTS = "".join(f"    if y.slot{n} > x:\n        y.slot{n} = y.slots[{n}] + x\n" for n in range(6))


@pytest.mark.parametrize(
    "detail",
    [
        pytest.param("    if y.bad():\n        y.joinHostPort(x)\n", id="one call"),
        pytest.param("    if y.bad():\n        warn('cannot define routes here: %s', x)\n", id="an error message"),
        pytest.param("    if y.bad():\n        client.post(x)\n", id="a receiver"),
    ],
)
def test_a_detail_does_not_name_a_block_that_is_about_something_else(detail):
    assert adviser(in_two_functions(SLOTS + detail)).title.startswith("slots logic ")


def test_a_block_is_placed_in_the_job_of_its_functions():
    files = in_two_functions(SLOTS)
    files = {
        path: text.replace("first", "parse_node_list").replace("second", "parse_node_map")
        for path, text in files.items()
    }
    assert adviser(files).title == "slots logic when parsing node list and map in a.py and b.py"


def test_a_small_block_with_no_hint_is_not_given_its_functions_job():
    block = "".join(f"    x = x {sign} y if y else x\n" for sign in "+ - * / // % ** << >> & | ^".split())
    files = {path: re.sub("first|second", "create_server", text) for path, text in in_two_functions(block).items()}
    assert adviser(files).title == "13 lines in create_server() of a.py and b.py"
    assert "creating" not in said(*adviser(files).advice().summary)


def test_calls_that_share_a_verb_name_a_block_together():
    block = "".join(
        f"    if x.{part}:\n        y.set_{part}(x.{part} + 1)\n" for part in "year month day hour minute era".split()
    )
    assert adviser(in_two_functions(block)).title == "setting year, month and day in first and second"


def test_a_comment_that_one_copy_has_on_another_matter_is_no_title():
    files = in_two_functions(SLOTS)
    files["a.py"] = files["a.py"].replace(SLOTS, "    # Generate the style map\n" + SLOTS)
    assert adviser(files).title == "slots logic in first and second"


@pytest.mark.parametrize("name", ["price_table", "cache_key"])
def test_a_function_that_is_named_by_a_noun_is_given_no_verb(name):
    code = PRICES.replace("load_prices", name)
    assert adviser({"a.py": code, "b.py": code}).title.startswith(f"{name.replace('_', ' ')} logic")


def in_methods(name, *owners):
    return {
        f"{owner.lower()}.py": as_class(owner, PRICES.replace("load_prices", name), function("f", steps(30, 40 * n)))
        for n, owner in enumerate(owners)
    }


@pytest.mark.parametrize(
    ("name", "owners", "start"),
    [
        ("read", ("DateAdapter", "TimeAdapter"), "reading date and time"),
        ("delete", ("AliasStore", "VarStore"), "deleting logic"),
        ("stream", ("PgClient", "MyClient"), "client streaming logic"),
    ],
)
def test_a_bare_verb_acts_on_its_class_unless_the_class_may_be_what_acts(name, owners, start):
    assert adviser(in_methods(name, *owners)).title.startswith(start)


@pytest.mark.parametrize(
    ("message", "purpose"),
    [
        ("failed to parse the due date: %s", "parsing the due date"),
        ("error while rotating logs", "rotating logs"),
        ("Storage limit reached! Delete a file.", 'reporting "Storage limit reached"'),
        ("cannot define routes here", 'reporting "cannot define routes here"'),
    ],
)
def test_an_error_message_tells_the_job_and_is_quoted_where_it_may_forbid_it(message, purpose):
    failure = f"    if x > y:\n        x = -x\n        raise ValueError({message!r})\n"
    assert adviser(in_two_functions(BRANCHES + failure)).title == f"{purpose} in first and second"


@pytest.mark.parametrize(
    ("comment", "purpose"),
    [
        ("Parse and validate the header.", "parsing and validating the header"),
        ("If it is stale, try to reload the index", "reloading the index"),
        ("Match reports whether str matches the pattern.", "checking whether str matches the pattern"),
        ("Returns the oldest entry, or nil.", "getting the oldest entry"),
        ("Record already exists", "None"),
        ("Request headers", "None"),
        ("Cache is cold at this point", "None"),
    ],
)
def test_a_comment_gives_a_whole_clause_or_nothing(comment, purpose):
    assert str(purpose_in(comment, "Match")) == purpose


def test_a_comment_on_one_copys_own_subject_does_not_name_all():
    files = in_methods("go", "Chapter", "Page")
    files["chapter.py"] = files["chapter.py"].replace("    def go", "    # Move a chapter\n    def go")
    assert "a chapter" not in adviser(files).title


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["animateScaleAndAlpha"], "animate scale and alpha"),
        (["isWritable"], "is writable"),
        (["getMatchingLists", "getMatchingRules"], "get matching lists or rules"),
        (["add_manga", "update_manga", "remove_manga"], ""),
    ],
)
def test_a_helper_is_named_in_a_few_words_or_not_at_all(names, words):
    assert " ".join(of_names(names).name_words()) == words


def test_checks_of_errors_from_calls_are_not_called_validation():
    calls = "".join(
        f"\tv{n}, err := s.Step{n}(r)\n\tif err != nil {{\n\t\tfail(writer, err)\n\t\treturn\n\t}}\n" for n in range(5)
    )
    others = ["".join(f"\ts.{verb}{n}({form})\n" for n in range(40)) for verb, form in (("A", "r"), ("B", "1, r.x"))]
    files = {
        f"{name}.go": f"package p\nfunc {name}(writer W, r R) {{\n{calls}{rest}}}\n"
        for name, rest in zip("ab", others, strict=True)
    }
    assert not re.search("validating|building", adviser(files).title)


def test_messages_that_differ_are_not_quoted_as_one():
    failure = "    if x > y:\n        x = -x\n        raise ValueError('Storage limit was reached')\n"
    files = in_two_functions(BRANCHES + failure)
    files["b.py"] = files["b.py"].replace("Storage limit", "Upload quota")
    assert "reporting" not in adviser(files).title


@pytest.mark.parametrize(
    ("names", "word"),
    [(["apply", "apply", "apply_tenant_discount"], "tenant"), (["cmd_move_invoice_to_ledger", "cmd_ledger"], "moving")],
)
def test_a_word_of_one_name_is_not_said_of_copies_that_lack_it(names, word):
    files = {f"file{n}.py": function(name, steps(14)) for n, name in enumerate(names)}
    assert word not in adviser(files).title.partition(" in ")[0]


@pytest.mark.parametrize("extension", ["c", "cpp"])
@pytest.mark.parametrize("head", ["EACH(x)", "EACH(rows_of(x))"])
def test_a_copy_under_a_loop_macro_is_placed_in_the_function_around_it(extension, head):
    def lines(name, count):
        return "".join(f"    {name}{n}(x, {n});\n    if (ready{n}(x)) go();\n" for n in range(count))

    loop = f"    {head} {{\n{lines('step', 8)}    }}\n"
    other = "".join(f"    while (more{n}(x)) x = take{n}(1, 2);\n" for n in range(30))
    code = f"void one(int x) {{\n{lines('own', 15)}{loop}}}\nvoid two(int x) {{\n{other}{loop}}}\n"
    assert [copy.symbol for copy in findings({f"a.{extension}": code})[0].copies] == ["one", "two"]
