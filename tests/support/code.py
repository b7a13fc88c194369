"""Finds the duplication in a few texts, without git."""

import textwrap
from functools import cache

from tests.support.repos import case_files
from twinwatch import languages
from twinwatch.advice.compose import Adviser
from twinwatch.index.corpus import Corpus
from twinwatch.matching.findings import finding_of
from twinwatch.matching.ranking import ranked
from twinwatch.matching.survey import verdicts_of
from twinwatch.parsing.file_index import Choices
from twinwatch.parsing.indexer import index_file
from twinwatch.parsing.parsed_file import parse_file
from twinwatch.refactor.codebase import Codebase
from twinwatch.settings import Settings

LANGUAGES = list(languages.LANGUAGES)


def texts(case):
    return {path: data.decode() for path, data in case_files(case).items()}


PRICES = texts("renamed-python")["shop/prices.py"]
COSTS = texts("renamed-python")["shop/costs.py"]
SUMMARY = texts("functional-loop-or-comprehension")["reports/weekly.py"]


def steps(count, start=0):
    """Lines of logic that are unlike those with other numbers."""
    return "".join(f"    x = step{n}(x, y) if ready{n}(y) else y\n" for n in range(start, start + count))


def function(name, body):
    return f"def {name}(x, y):\n{body}    return x\n"


def as_class(name, *functions):
    return f"class {name}:\n" + textwrap.indent("\n".join(functions), "    ")


def encoded(content):
    return content if isinstance(content, bytes) else content.encode()


def corpus_of(files, tests=False):
    return Corpus({path: index_file(path, encoded(content), Choices(tests)) for path, content in files.items()})


def verdicts(files, **settings):
    corpus = corpus_of(files, settings.get("include_tests", False))
    return corpus, verdicts_of(corpus, Settings(jobs=1, **settings))


def findings(files, **settings):
    corpus, judged = verdicts(files, **settings)
    return ranked([finding_of(corpus, group) for group in judged.findings], {}, {})


def places(files, **settings):
    return [[copy.place for copy in finding.copies] for finding in findings(files, **settings)]


def hidden(files, **settings):
    return {reason for _, reason in verdicts(files, **settings)[1].hidden}


def parser_of(files):
    return cache(lambda path: parse_file(path, encoded(files[path])))


def adviser(files, **settings):
    return Adviser(findings(files, **settings)[0], Codebase(files, lambda path: encoded(files[path]), parser_of(files)))


def advice(files):
    return adviser(files).advice()


def said(*sentences):
    return " ".join("".join(sentence) for sentence in sentences)
