"""How well each learning's text answers a query.

BM25 scores from different databases cannot be compared, and learnings are all short. So relevance is the
share of the query that a learning has, each term weighted by its rarity over all the shelves together.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from palace_core.index.terms import expand, is_unspaced, stem, words_in
from palace_core.memory.storage.repository import Shelf
from palace_core.text import storable

Scores = list[dict[int, float]]
"""For each shelf in turn, a score for each learning's number."""

_MOST_TERMS = 24
_HINT = 0.6  # for a term that only starts a word, or that is only in an anchor
_FILLER = (
    "a about an and any are as at be by can did do does for from how i if in is it its me my of on or our s "
    "should that the their there this to was we what when where which who why will with"
)


class _Postings(NamedTuple):
    exact: list[int]
    hinted: list[int]


def terms_of(text: str) -> list[str]:
    """The distinct terms that carry its meaning."""
    terms = list(dict.fromkeys(expand(text).split()))
    filler = set(map(stem, _FILLER.split()))
    # The last character of unspaced text is a term of its own, there to be found and not to be asked for.
    filler.update(word[-1] for word in words_in(text) if len(word) > 1 and is_unspaced(word))
    return [term for term in terms if term not in filler] or terms


def relevance(shelves: Sequence[Shelf], query: str) -> Scores:
    """From 0 to 1, for each learning that has any of the query."""
    query = storable(query).replace("\0", " ").strip()
    total = sum(shelf.size() for shelf in shelves)
    matches = [[_with_term(shelf, term) for shelf in shelves] for term in terms_of(query)[:_MOST_TERMS]]
    for literal in _literals(query, alone=not matches):
        found = [_Postings(shelf.containing(literal), []) for shelf in shelves]
        matches += [found] if _count(found) else []
    matched = [match for match in matches if _count(match)]
    weights = [1 + math.log(max(1, total / _count(match))) for match in matched]
    # A term that no learning has counts as an average one.
    whole = sum(weights) * len(matches) / len(matched) if matched else 1
    parts: list[list[tuple[list[int], float]]] = [[] for _ in shelves]
    for match, weight in zip(matched, weights, strict=True):
        for own, (exact, hinted) in zip(parts, match, strict=True):
            own += (exact, weight / whole), (hinted, weight / whole * _HINT)
    return list(map(_summed, parts))


def _with_term(shelf: Shelf, term: str) -> _Postings:
    lone_character = len(term) == 1 and is_unspaced(term)
    return _Postings(shelf.saying(term), shelf.suggesting(term, prefix=len(term) > 2 or lone_character))


def _count(match: list[_Postings]) -> int:
    return sum(len(exact) + len(hinted) for exact, hinted in match)


def _summed(parts: list[tuple[list[int], float]]) -> dict[int, float]:
    """The longest list goes first, since that one needs no loop in Python."""
    scores: dict[int, float] = {}
    for numbers, amount in sorted(parts, key=lambda part: -len(part[0])):
        if scores:
            for number in numbers:
                scores[number] = scores.get(number, 0.0) + amount
        else:
            scores = dict.fromkeys(numbers, amount)
    return scores


def _literals(query: str, *, alone: bool) -> list[str]:
    """The words whose punctuation may be the point, as in `-rf`, `a.b(` and `*`."""
    words = query.split() if alone else [word.rstrip("?,.;:") for word in query.split()]
    return [word[:200] for word in dict.fromkeys(words) if re.search(r"[^\w]", word) or alone][:4]
