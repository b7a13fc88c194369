"""The title guard: whether two titles say the same, by their sets of words."""

import re
import unicodedata
from typing import Literal

from twinwatch.issues import LABEL

TitleMatch = Literal["duplicate", "similar", "none"]

_PREFIX = re.compile(rf"\s*\[{LABEL}\]\s*(?:duplicate code\s*:)?", re.IGNORECASE)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "o", "ł": "l", "đ": "d"})
_DIACRITIC = re.compile("[\u0300-\u036f]")


def without_prefix(title: str) -> str:
    return title[prefix.end() :] if (prefix := _PREFIX.match(title)) else title


def words(text: str) -> list[str]:
    text = text.lower()
    if text.isascii():
        return re.findall("[a-z0-9]+", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(_SPELT_OUT)
    text = unicodedata.normalize("NFC", _DIACRITIC.sub("", unicodedata.normalize("NFD", text)))
    # Marks stay, since many scripts write their vowels with them.
    return "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text).split()


def title_words(title: str) -> frozenset[str]:
    return frozenset(words(without_prefix(title)))


def title_match(first: frozenset[str], second: frozenset[str]) -> TitleMatch:
    shared, smaller = len(first & second), min(len(first), len(second))
    if not shared:
        return "none"
    jaccard = shared / len(first | second)
    if jaccard >= 0.8 or shared == smaller >= 2:
        return "duplicate"
    return "similar" if jaccard >= 0.5 else "none"
