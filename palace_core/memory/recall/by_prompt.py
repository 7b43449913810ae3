"""Finding the learnings that are worth showing unasked, beside an agent's prompt.

A search has to give its best guess. Here a wrong learning costs more than a missing one, so a learning must
be anchored to code that the prompt names, or share several words that are a good part of both texts.
"""

import heapq
import math
import re
from collections import defaultdict
from itertools import pairwise

from palace_core.index.terms import parts_of, stem, words_in
from palace_core.learning import Learning
from palace_core.memory.recall.matching import Scores
from palace_core.memory.recall.ranking import best
from palace_core.memory.storage.documents import StoredLearning
from palace_core.memory.stores import MemoryView
from palace_core.search.lexicon import QUESTION_WORDS, VAGUE_WORDS

_MOST_TERMS = 100
_MOST_NAMES = 3  # of code; a prompt's later ones are mostly named in passing
_SHORT_SYMBOL = 60  # lines
_MOST_READ = 30  # learnings of each repository
_SMALLEST_MEMORY = 200  # rarity is measured as if there were so many learnings, since few say little of it
_USUAL_RARITY = 0.75
_RARE_ENOUGH = 1.85  # for the shared words together: two, if hardly any other learning has them
_ENOUGH = 0.34  # likeness, for a learning that shares three words or more
_ENOUGH_FOR_TWO = 0.5
_ON_ITS_SYMBOL = 0.5  # added if the prompt names the learning's symbol
_ON_ITS_FILE = 0.25
_CODE_NAME = r"`([\w.]+)(?:\(\))?`|\b(\w+)\(|\b([\w-]+\.[a-z]{1,6}|\w+_\w+|[A-Za-z][a-z\d]+[A-Z]\w*)\b"


def bearing_on(view: MemoryView, prompt: str, limit: int) -> tuple[Learning, ...]:
    repositories = [source.repository for source in view.sources]
    if not (total := sum(repository.size() for repository in repositories)):
        return ()
    stems = _stems(prompt)
    holding = {
        term: [
            {*repository.with_term(term), *repository.with_weak_term(term, prefix=False)}
            for repository in repositories
        ]
        for term in list(dict.fromkeys(stems))[:_MOST_TERMS]
    }
    size = max(total, _SMALLEST_MEMORY)
    rarity = {term: 1 - math.log(sum(map(len, found)) or 1, size) for term, found in holding.items()}
    spelled = list(dict.fromkeys(re.findall(_CODE_NAME, _without_urls(prompt))))
    names = {part for match in spelled[:_MOST_NAMES] for part in _names(match)}
    task = _Task(rarity, set(pairwise(stems)), names)
    scores: Scores = []
    for place, repository in enumerate(repositories):
        shared: dict[int, float] = defaultdict(float)
        for term, found in holding.items():
            for number in found[place]:
                shared[number] += rarity[term]
        likeliest = heapq.nlargest(_MOST_READ, shared, key=lambda number: (shared[number], number))
        read = {number: stored for number in likeliest if (stored := repository.numbered(number))}
        scores.append({number: score for number, stored in read.items() if (score := task.score(stored))})
    if not any(scores):
        return ()
    return best(
        view.sources,
        scores,
        {"retired": False},
        lambda judged, row: 0.0 if judged.verdict == "orphaned" else row.score,
        limit,
    )


class _Task:
    """A prompt's stems with their rarity from 0 to 1, its pairs of neighbouring stems, and its code names."""

    def __init__(self, rarity: dict[str, float], pairs: set[tuple[str, str]], names: set[str]) -> None:
        self._rarity, self._pairs, self._names = rarity, pairs, names

    def score(self, stored: StoredLearning) -> float:
        """Return how much a learning bears on the task; 0 if not enough to be shown."""
        rarity, stems = self._rarity, _stems(stored.content)
        files = {anchor[-1].path.rpartition("/")[2] for anchor in stored.anchors}
        symbols = {(anchor[-1].symbol or "").rpartition(".")[2] for anchor in stored.anchors}
        in_text = rarity.keys() & set(stems)
        in_anchors = rarity.keys() & set(
            _stems(" ".join([*symbols, *(file.partition(".")[0] for file in files)]))
        )
        phrases = [pair for pair in self._pairs.intersection(pairwise(stems)) if in_text.issuperset(pair)]
        evidence = sum(rarity[term] for term in (*in_text, *in_anchors))
        evidence += sum(min(rarity[term] for term in pair) for pair in phrases)
        likeness = evidence / math.sqrt(max(sum(rarity.values()) * _USUAL_RARITY * len(set(stems)), 1))
        # A task on a long class or component is seldom about just what one learning says of it.
        is_short = any(anchor[-1].text.count("\n") <= _SHORT_SYMBOL for anchor in stored.anchors)
        if not self._names.isdisjoint(symbols) and is_short:
            return likeness + _ON_ITS_SYMBOL
        if not self._names.isdisjoint(files) and (in_text - in_anchors or not any(symbols)):
            return likeness + _ON_ITS_FILE
        shared = in_text | in_anchors
        is_rare = bool(in_text) and sum(rarity[term] for term in shared) >= _RARE_ENOUGH
        return likeness if is_rare and likeness >= (_ENOUGH if len(shared) > 2 else _ENOUGH_FOR_TWO) else 0.0


def _stems(text: str) -> list[str]:
    """Return the stems of a text's telling words, in order."""
    parts = (part for word in words_in(_without_urls(text)) for part in parts_of(word))
    return [
        stem(part)
        for part in parts
        if len(part) > 1 and not (part in QUESTION_WORDS or part in VAGUE_WORDS or part.isdigit())
    ]


def _names(match: tuple[str, ...]) -> tuple[str, str]:
    name = "".join(match)
    return name, name.rpartition(".")[2] or name


def _without_urls(text: str) -> str:
    return re.sub(r"https?://\S+", " ", text)
