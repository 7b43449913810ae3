"""How well each learning's text answers a query.

BM25 scores from different databases cannot be compared, and learnings are all short. So relevance is the
share of the query that a learning has, each term weighted by its rarity over all the repositories together.
With the model, a learning that means what the query does gains part of what its words fall short by.
"""

import heapq
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from palace_core.index.terms import expand, is_unspaced, stem, words_in
from palace_core.memory.storage.repository import Repository
from palace_core.search.meaning.model import Model
from palace_core.text import storable

if TYPE_CHECKING:
    from palace_core.search.meaning.similarity import Similarity

Scores = list[dict[int, float]]
"""For each repository in turn, a score for each learning's number."""

_MOST_TERMS = 24
_HINT = 0.6  # for a term that only starts a word, or that is only in an anchor
# The model reads only these learnings of each repository, whatever else is cached.
_BEST_BY_WORDS = 100
_MOST_TRUSTED = 1000
_UNRELATED = 0.2  # a similarity up to this adds nothing
_SAME = 0.45  # and one from this on adds the most
_MOST_ADDED = 0.9  # of what the words fall short by
_FILLER = (
    "a about an and any are as at be by can did do does for from how i if in is it its me my of on or our s "
    "should that the their there this to was we what when where which who why will with"
)


class _Postings(NamedTuple):
    exact: list[int]
    hinted: list[int]


def terms_of(text: str) -> list[str]:
    """Returns the distinct terms of a text, without filler words."""
    terms = list(dict.fromkeys(expand(text).split()))
    filler = set(map(stem, _FILLER.split()))
    # The last character of unspaced text is indexed on its own, but is too common to search for.
    filler.update(word[-1] for word in words_in(text) if len(word) > 1 and is_unspaced(word))
    return [term for term in terms if term not in filler] or terms


def relevance(repositories: Sequence[Repository], query: str, model: Model | None = None) -> Scores:
    """Returns a score from 0 to 1 for each learning that has a word of the query, or a like meaning."""
    query = storable(query).replace("\0", " ").strip()
    total = sum(repository.size() for repository in repositories)
    matches = [
        [_with_term(repository, term) for repository in repositories]
        for term in terms_of(query)[:_MOST_TERMS]
    ]
    for literal in _literals(query, alone=not matches):
        found = [_Postings(repository.containing(literal), []) for repository in repositories]
        matches += [found] if _count(found) else []
    matched = [match for match in matches if _count(match)]
    weights = [1 + math.log(max(1, total / _count(match))) for match in matched]
    # A term that no learning has counts as an average one.
    whole = sum(weights) * len(matches) / len(matched) if matched else 1
    scores: Scores = [{} for _ in repositories]
    for match, weight in zip(matched, weights, strict=True):
        for scored, (exact, hinted) in zip(scores, match, strict=True):
            for numbers, amount in ((exact, weight / whole), (hinted, weight / whole * _HINT)):
                for number in numbers:
                    scored[number] = scored.get(number, 0.0) + amount
    if total and model and (similarity := model.similarity_to(query)):
        for scored, repository in zip(scores, repositories, strict=True):
            _add_meaning(scored, repository, similarity)
    return scores


def _add_meaning(scored: dict[int, float], repository: Repository, similarity: "Similarity") -> None:
    best = heapq.nlargest(_BEST_BY_WORDS, scored, key=lambda number: (scored[number], number))
    texts = repository.texts(best, _MOST_TRUSTED)
    for number, value in zip(texts, similarity.of_texts(texts.values()), strict=True):
        if value > _UNRELATED:
            share = _MOST_ADDED * min(1.0, (value - _UNRELATED) / (_SAME - _UNRELATED))
            scored[number] = 1 - (1 - scored.get(number, 0.0)) * (1 - share)


def _with_term(repository: Repository, term: str) -> _Postings:
    lone_character = len(term) == 1 and is_unspaced(term)
    return _Postings(
        repository.with_term(term), repository.with_weak_term(term, prefix=len(term) > 2 or lone_character)
    )


def _count(match: list[_Postings]) -> int:
    return sum(len(exact) + len(hinted) for exact, hinted in match)


def _literals(query: str, *, alone: bool) -> list[str]:
    """Return up to four query words to match literally: those with punctuation, or any if `alone`."""
    words = query.split() if alone else [word.rstrip("?,.;:") for word in query.split()]
    return [word[:200] for word in dict.fromkeys(words) if re.search(r"[^\w]", word) or alone][:4]
