"""Whatever the cache recalls, a warm scan gives what a cold one does."""

import random
import re

import pytest

import twinwatch as api
from tests.support.code import COSTS, PRICES, as_class, corpus_of, function, steps, texts
from twinwatch.commands import exactness
from twinwatch.matching import containers, findings_cache, groups, seed_join, selection, significance

CASES = "renamed-python near-miss block-in-unlike-functions block-twice-in-one-function three-short-copies".split()
METHODS = [function(f"part{number}", steps(12, 20 * number)) for number in range(4)]
FILES = {f"{case}/{path}": text for case in CASES for path, text in texts(case).items()} | {
    "a/one.py": as_class("One", *METHODS),
    "b/other.py": as_class("Other", *METHODS[:3]) + PRICES,
    "b/row.py": "".join([*METHODS[1:], function("own", steps(40, 500))]),
    "c/twice.py": as_class("First", *METHODS[:2]) + as_class("Second", *METHODS[:2]) + COSTS,
}
SETTINGS = [{}, {}, {"min_lines": 5}, {"min_lines": 16}, {"min_copies": 2}, {"keep_apart": ["a", "b"]}]


def edit(files, chance):
    """One file's new text, or None where it goes."""
    path, other = chance.sample(sorted(files), 2)
    lines = files[path].splitlines(keepends=True)
    at, suffix = chance.randrange(len(lines)), path.rpartition(".")[2]
    word = chance.choice(re.findall(r"\w{4,}", files[path]))
    new = f"{chance.choice('abc')}/{chance.choice(['linux', 'windows', 'util'])}.{suffix}"
    return chance.choice(
        [
            {path: "".join(lines[: at + 1] + lines[at:])},
            {path: "".join(lines[:at] + lines[at + 1 :])},
            {path: files[path].replace(word, chance.choice(["__eq__", f"{word}_v2"]))},
            {path: "".join([*lines[:at], f"# {chance.choice(['twinwatch: ignore', 'copied from x'])}\n", *lines[at:]])},
            {path: f"# MIT licence\n{files[path]}"},
            {path: files[path] + files[other]},
            {new: files[path]},
            {path: None, new: files[path]},
        ]
    )


@pytest.fixture(autouse=True)
def recall_all(monkeypatch):
    monkeypatch.setattr(findings_cache, "MANY", 0)


@pytest.mark.parametrize("seed", range(4))
def test_a_warm_scan_equals_a_cold_one_after_random_edits_and_settings(repo, seed):
    chance, files = random.Random(seed), dict(FILES)
    repo.commit(files)
    for _ in range(15):
        settings = chance.choice(SETTINGS) | {"all": True}
        assert api.scan(repo.root, **settings) == api.scan(repo.root, no_cache=True, **settings)
        repo.write(changes := edit(files, chance))
        files = {path: text for path, text in (files | changes).items() if text}


def test_only_what_a_changed_file_touches_is_judged_again(repo, monkeypatch):
    repo.commit(FILES)
    api.scan(repo.root, all=True)
    for module, name in [(significance, "_fault"), (selection, "_gain"), (containers, "_wholes"), (groups, "_Site")]:
        monkeypatch.delattr(module, name)
    monkeypatch.delattr(findings_cache, "finding_of")
    repo.write({"unlike.py": function("unlike", steps(20, 7000))})
    assert api.scan(repo.root, all=True)["findings"]


@pytest.mark.parametrize("seed", range(3))
def test_recalled_seed_pairs_equal_those_of_a_whole_join(seed, monkeypatch):
    monkeypatch.setattr(seed_join, "_SLICE", 500)
    # More forms share these steps than are paired each with each, so one that goes changes the links of others.
    crowd = {f"crowd/{n}.py": function("f", steps(14, 3000) + steps(n + 1, 4000 + 50 * n)) for n in range(13)}
    chance, files, earlier = random.Random(seed), FILES | crowd, None
    for _ in range(20):
        corpus = corpus_of(files)
        recalled = seed_join.join_seeds(corpus, earlier)
        assert len(recalled.pair)
        assert recalled.to_bytes() == seed_join.join_seeds(corpus).to_bytes()
        earlier = seed_join.SeedPairs.from_bytes(recalled.to_bytes())
        changes = edit(files, chance) | {chance.choice(sorted(crowd)): chance.choice([None, *crowd.values()])}
        files = {path: text for path, text in (files | changes).items() if text}


def test_only_the_seeds_that_a_changed_file_touches_are_joined_again(monkeypatch):
    earlier, joined, promising = seed_join.join_seeds(corpus_of(FILES)), set(), seed_join._promising

    def watched(pair, *rest):
        joined.update(pair.tolist())
        return promising(pair, *rest)

    monkeypatch.setattr(seed_join, "_promising", watched)
    corpus = corpus_of(FILES | {f"new{n}.py": function("f", steps(20 + n, 7000)) for n in range(2)})
    assert len(seed_join.join_seeds(corpus, earlier).pair) > len(earlier.pair)
    leading = {corpus.paths[corpus.file_of[corpus.samples[pair >> 32]]] for pair in joined}
    assert leading & {"new0.py", "new1.py"}
    assert len(leading) < len(FILES) / 2


def test_findings_described_by_workers_are_the_same(repo, monkeypatch):
    repo.commit(FILES | {f"{n}/{name}.py": function("f", steps(30, 900 + 50 * n)) for n in range(4) for name in "ab"})
    monkeypatch.setattr(findings_cache, "_FOR_A_WORKER", 1)
    monkeypatch.setattr(exactness, "_FOR_A_WORKER", 1)
    assert api.scan(repo.root, all=True, no_cache=True, jobs=3) == api.scan(repo.root, all=True, no_cache=True, jobs=1)
