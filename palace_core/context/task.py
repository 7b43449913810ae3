"""The files for a task: the hits for all of it and for each of its parts, and what the graph ties to them.

Each file gets a chance, which is 1 for the best hit. The pack stops where the chances get small.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from palace_core.context.leads import places_of
from palace_core.context.neighbours import neighbours
from palace_core.context.sources import Lead, Sources
from palace_core.index.reader import Reader
from palace_core.index.terms import words_in
from palace_core.search.lexicon import QUESTION_WORDS, VAGUE_WORDS
from palace_core.search.records import Hit, SearchResult
from palace_core.syntax.languages import CODE
from palace_core.workspace.roles import is_test, roles_of

_SPREAD = 3.5  # points of a search's score, over which a file's chance falls to 1/e
_OF_THE_TITLE = 0.9
_OF_NAMED_SEED = 2.0
_OF_A_PART = 0.7  # the chance of the best hit for one part of the task
_OF_A_WEAK_PART = 0.2
_ELSEWHERE = 0.3  # scales the chance of a file outside a playbook's rooms, or of tooling and the like
_WORTH_SHOWING = 0.45
_WORTH_NAMING = 0.03
_SHOWN_IF_WEAK = 2
_SEEDS = 3  # files from which the graph is followed
_MOST_PARTS = 5
_PART_HITS = 6
_TITLE_HITS = 10
_MOST_NAMES = 12
_DEFINED = ("function", "method", "class", "struct", "interface")
_LONGEST_TASK = 70  # words; a longer text is a report, unless it is a list
_LIST_ITEM = r"(?m)^\s*(?:[-*•]|\d+[.)])\s+(?!\[)(.*)"
_VERBS = "add|fix|make|remove|rename|update|change|show|allow|let|stop|translate"
_BETWEEN_PARTS = rf"(?i)[.;!?] +|,? (?:and )?(?:also|then|plus) |(?:,| and|, and) (?=(?:{_VERBS})\b)"
_EXPLAINS = r"(?i)(?:as|because|but|if|instead|it|otherwise|since|so|that|they|this|when|which|while)\b"
_CODE_NAME = r"\b(?:\w+_\w+|[A-Za-z][a-z\d]+[A-Z]\w*|\w+(?=\(\)|`))"
_QUOTES_CODE = r"(?m)^\s*(?:```|Traceback \(|File \"|at \S+ ?\(.*:\d)"


class Task(NamedTuple):
    """`likely` leads are worth their code, and `possible` ones a line.

    `weak_parts` are the parts of the goal that no file matches well, or else all of it.
    """

    likely: list[Lead]
    possible: list[Lead]
    tests: list[Lead]
    weak_parts: list[str]


def is_report(goal: str) -> bool:
    """Whether a goal is a report of one problem: long or quoting code, and not mostly a list."""
    is_list = len(" ".join(re.findall(_LIST_ITEM, goal))) > 0.7 * len(goal)
    return not is_list and (len(goal.split()) > _LONGEST_TASK or re.search(_QUOTES_CODE, goal) is not None)


def parts_of(goal: str) -> list[str]:
    """Return the list items, sentences or clauses of a goal that are each a task; none if it has but one.

    What follows a title only explains it.
    """
    title, _, rest = goal.partition("\n")
    pieces = re.findall(_LIST_ITEM, goal)
    if not (re.match(_LIST_ITEM, title) or title.rstrip().endswith(":")):
        is_series = re.search(r", (?:and|also|then|plus) ", title)
        sentences = re.split(_BETWEEN_PARTS + (r"|, (?:and )?" if is_series else ""), title)
        pieces = [] if rest.strip() else [piece for piece in sentences if not re.match(_EXPLAINS, piece)]
    parts = [piece.strip(" .") for piece in pieces if len(_telling_words(piece)) >= 2]
    return parts[:_MOST_PARTS] if len(parts) > 1 and not is_report(goal) else []


def plausible(hits: Sequence[Hit]) -> list[Hit]:
    """Return the hits whose files are likely enough to be worth naming."""
    chances = _chances(hits, 1.0, ())
    return [hit for hit in hits if chances[hit.path] >= _WORTH_NAMING]


def task_for(sources: Sources, result: SearchResult, rooms: Sequence[str], most: int) -> Task:
    """Rank the leads for a goal, from its search `result` and a search for each of its parts.

    At most `most` leads are likely, unless the goal has more parts.
    """
    if not result.hits:
        return Task([], [], [], [])
    files = _Files(rooms)
    files.add([hit for hit in result.hits if not is_test(hit.path) or is_test(result.hits[0].path)], 1.0)
    title, _, rest = result.query.partition("\n")
    weak_parts, parts = [], parts_of(result.query)
    if rest.strip() and not parts and not is_report(result.query):  # a few lines of detail can drown a title
        found = sources.search(title, limit=_TITLE_HITS, refresh=False, tests=False)
        files.add(found.hits, _OF_A_WEAK_PART if found.weak else _OF_THE_TITLE)
    named = sources.read(lambda reader: _definitions(reader, result.query))
    for lead in reversed(named):
        files.add_named(lead)
    for part in parts:
        found = sources.search(part, limit=_PART_HITS, refresh=False, tests=False)
        is_weak = found.weak or not found.hits or 2 * len(found.unmatched) > len(_telling_words(part))
        weak_parts += [part] if is_weak else []
        files.add_part(found.hits, is_weak=is_weak)
    if is_weak := result.weak and not named and len(weak_parts) == len(parts):
        weak_parts, most = [result.query], _SHOWN_IF_WEAK

    seeds = [path for path in files.in_order() if not roles_of(path) and not is_weak][:_SEEDS]
    linked = neighbours(
        sources,
        [
            # Whoever names a function may change it, and then its callers are concerned.
            *((lead, _OF_NAMED_SEED) for lead in named[:_SEEDS]),
            *(
                (files.leads[path][0], files.chances[path])
                for path in seeds
                if files.leads[path][0] not in named
            ),
        ],
    )
    for lead, chance in linked:
        files.add_linked(lead, chance)
    ordered = [path for path in files.in_order() if files.chances[path] >= _WORTH_NAMING]
    likely = [files.leads[path][0] for path in ordered if files.chances[path] >= _WORTH_SHOWING]
    # The best file's second place is about as likely as the third file.
    place = max(2, len(files.firsts))
    likely[place:place] = files.leads[ordered[0]][1:2] if ordered else []
    likely = list(dict.fromkeys([*named[:most], *likely]))[: max(most, len(named[:most]) + len(files.firsts))]
    possible = [files.leads[path][0] for path in ordered if files.leads[path][0] not in likely]
    return Task(likely, possible, [lead for lead, _ in linked if is_test(lead.path)], weak_parts)


class _Files:
    """Each file's chance and places. `firsts` are the best files for parts that lead to different code."""

    def __init__(self, rooms: Sequence[str]) -> None:
        self._rooms = rooms
        self.chances: dict[str, float] = {}
        self.leads: dict[str, list[Lead]] = {}
        self.firsts: set[str] = set()

    def in_order(self) -> list[str]:
        return sorted(self.chances, key=lambda path: (path not in self.firsts, -self.chances[path]))

    def add(self, hits: Sequence[Hit], most: float) -> None:
        for hit, chance in zip(hits, _chances(hits, most, self._rooms).values(), strict=True):
            if chance > self.chances.get(hit.path, 0):
                self.chances[hit.path], self.leads[hit.path] = chance, places_of(hit)

    def add_part(self, hits: Sequence[Hit], *, is_weak: bool) -> None:
        if hits and not is_weak and self.firsts.isdisjoint(hit.path for hit in hits[:2]):
            self.firsts.add(hits[0].path)
        self.add(hits, _OF_A_WEAK_PART if is_weak else _OF_A_PART)

    def add_named(self, lead: Lead) -> None:
        self.chances[lead.path] = 1.0
        self.leads[lead.path] = [lead, *self.leads.get(lead.path, ())]

    def add_linked(self, lead: Lead, chance: float) -> None:
        known = self.chances.get(lead.path, 0)
        if not is_test(lead.path):
            self.chances[lead.path] = known + min(chance, 1) * (1 - known)
            if chance > known:  # the link says more about the place than the words do
                self.leads[lead.path] = [lead]


def _definitions(reader: Reader, query: str) -> list[Lead]:
    """Return the functions and types that a goal spells as code, unless several have the name."""
    leads = []
    for name in list(dict.fromkeys(re.findall(_CODE_NAME, query)))[:_MOST_NAMES]:
        found = [
            symbol
            for symbol in reader.definitions(name)
            if symbol.kind in _DEFINED and not roles_of(symbol.path)
        ]
        if len(found) == 1:
            leads.append(Lead(found[0].path, found[0].line_start, found[0].line_start, found[0].line_end))
    return leads


def _chances(hits: Sequence[Hit], most: float, rooms: Sequence[str]) -> dict[str, float]:
    """Return each hit's chance of being needed, up to `most`, by its score against the best hits."""
    code = next((hit for hit in hits if hit.language in CODE), None)
    top = (hits[0].score + (code or hits[0]).score) / 2 if hits else 0
    return {
        hit.path: most
        * math.exp(min(0, hit.score - top) / _SPREAD)
        * (_ELSEWHERE if rooms and hit.room not in rooms else 1)
        * (_ELSEWHERE if hit.rank > _SEEDS and (roles_of(hit.path) or hit.path[0] == ".") else 1)
        for hit in hits
    }


def _telling_words(text: str) -> list[str]:
    return [word for word in words_in(text.lower()) if word not in QUESTION_WORDS and word not in VAGUE_WORDS]
