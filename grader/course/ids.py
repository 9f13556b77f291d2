"""Matching student ids that have been through a keyboard or a spreadsheet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable


def match_ids(typed: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """The known id for each typed one that has one.

    A spreadsheet turns 007 into 7 or 7.0, and people type JDoe for jdoe. Such ids match only
    where no other id, typed or known, could be meant.
    """
    typed, known = set(typed), set(known)
    typed_alike, known_alike = Counter(map(_loose, typed)), Counter(map(_loose, known))
    by_loose = {_loose(each): each for each in known}
    return {
        each: each if each in known else by_loose[_loose(each)]
        for each in typed
        if each in known or typed_alike[_loose(each)] == known_alike[_loose(each)] == 1
    }


def _loose(student: str) -> str:
    text = unicodedata.normalize("NFKC", student).strip().casefold()
    number = re.fullmatch(r"(\d+)(?:[.,]0+)?", text)
    return number[1].lstrip("0") or "0" if number else text
