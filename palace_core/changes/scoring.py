"""The evidence that one symbol became another, as a number.

Alike code is the main evidence. A name that is kept or nearly so, the same owner, and members or siblings
that came along each add to it. The weights were fitted to real refactorings; see docs/verdicts.md.
"""

import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from palace_core.changes.parsed_file import SymbolCode
from palace_core.changes.similarity import code_words, name_likeness

_NEIGHBOURS_EACH_SIDE = 60
_LONGEST_ALIGNED = 1500  # words; aligning takes quadratic time, so in longer code they are only counted

_LEAST_ALIKE = 0.25
_FEW_WORDS = 2  # added to the size of the code, so that two short functions agreeing proves less
_SIMILAR_NAME = 0.2
_SAME_NAME = 0.15
_SAME_OWNER = 0.1
_SIBLINGS_CAME = 0.15
_MEMBERS_CAME = 0.5

# A symbol may change its kind within one of these groups.
_RELATED_KINDS = (
    ("function", "method"),
    ("class", "struct", "interface", "enum", "type"),
    ("constant", "variable", "field"),
)


def short_hash(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')) & 0xFFFF:04x}"


class Neighbours(NamedTuple):
    """A symbol's kind, and short hashes of the qualified names of the symbols near it, members included."""

    kind: str
    names: frozenset[str]

    @classmethod
    def of(cls, definition: SymbolCode) -> "Neighbours":
        names, position = definition.file.qualified_names, definition.position
        above = names[max(0, position - _NEIGHBOURS_EACH_SIDE) : position]
        below = names[position + 1 : position + 1 + _NEIGHBOURS_EACH_SIDE]
        return cls(definition.symbol.kind, frozenset(map(short_hash, above + below)))

    @classmethod
    def parse(cls, stored: str) -> "Neighbours | None":
        """Parse the stored form that `str` produces. Return None for empty text."""
        kind, _, names = stored.partition(" ")
        return cls(kind, frozenset(names.split())) if kind else None

    def had(self, qualified: str) -> bool:
        return short_hash(qualified) in self.names

    def __str__(self) -> str:
        return " ".join([self.kind, *sorted(self.names)])


class Original:
    """A symbol that is being looked for: its code and its surroundings, as they were.

    `lookalikes` are places that are known to have held similar code at the same time.
    """

    def __init__(
        self,
        path: str,
        qualified: str,
        text: str,
        neighbours: Neighbours | None,
        lookalikes: Iterable[str] = (),
    ) -> None:
        self.path = path
        self.qualified = qualified
        self.text = text
        self.neighbours = neighbours
        self.lookalikes = frozenset(lookalikes)
        self.place = f"{path}::{qualified}"
        self.name = bare_name(qualified, text)
        self.owner = qualified.removesuffix(self.name)
        """What comes before its own name, with the dot."""

    @classmethod
    def of(cls, definition: SymbolCode) -> "Original":
        return cls(definition.path, definition.qualified, definition.text, Neighbours.of(definition))

    @cached_property
    def words(self) -> list[str]:
        return code_words(self.text, self.name)

    @cached_property
    def word_counts(self) -> Counter[str]:
        return Counter(self.words)

    def may_become(self, definition: SymbolCode) -> bool:
        """Whether the definition is of a kind that this symbol could have turned into."""
        if self.neighbours is None or definition.qualified == self.qualified:
            return True
        kinds = {self.neighbours.kind, definition.symbol.kind}
        return len(kinds) == 1 or any(kinds.issubset(group) for group in _RELATED_KINDS)

    def shares_owner_with(self, definition: SymbolCode) -> bool:
        return definition.path == self.path and definition.qualified == self.owner + definition.name


class Candidate(NamedTuple):
    definition: SymbolCode
    score: float
    alike: float
    """The part of the score that comes from the code, from 0 to 1."""


def bare_name(qualified: str, text: str) -> str:
    """Returns a symbol's name without its owners. The name of a heading, a route or a test may hold dots."""
    tails = (qualified[at:] for at in range(len(qualified)) if not at or qualified[at - 1] == ".")
    return next((tail for tail in tails if " " in tail and tail in text[:300]), qualified.rpartition(".")[2])


def ranked(original: Original, definitions: Iterable[SymbolCode], least: float) -> list[Candidate]:
    """Returns the definitions that score at least `least`, the best first."""
    candidates = filter(None, (scored(original, definition, least) for definition in definitions))
    return sorted(candidates, key=lambda candidate: (-candidate.score, candidate.definition.place))


def scored(original: Original, definition: SymbolCode, least: float = 0) -> Candidate | None:
    """Score a definition as the original's successor. Return None if they are unlike, or below `least`."""
    is_namesake = definition.name == original.name
    similar_size = len(original.text) / 5 < len(definition.text) < len(original.text) * 5
    if not original.may_become(definition) or not (is_namesake or similar_size):
        return None
    shared = _share_of_words(original, definition)
    if shared < _LEAST_ALIKE and not is_namesake:
        return None
    bonus = _SIMILAR_NAME * name_likeness(original.name, definition.name) + _context_score(
        original, definition
    )
    if is_namesake:
        bonus += _SAME_NAME
    if shared + bonus < least:  # aligning the words is slow, and can only lower the score
        return None
    alike = code_likeness(original, definition)
    if alike + bonus < least or (alike < _LEAST_ALIKE and not is_namesake):
        return None
    return Candidate(definition, alike + bonus, alike)


def code_likeness(original: Original, definition: SymbolCode) -> float:
    """Return how alike two symbols' code is, from 0 to 1, by their shared words and the words' order."""
    from difflib import SequenceMatcher

    shared = _share_of_words(original, definition)
    size = len(original.words) + len(definition.words) + _FEW_WORDS
    if shared < _LEAST_ALIKE or size >= 2 * _LONGEST_ALIGNED:
        return shared
    runs = SequenceMatcher(None, original.words, definition.words).get_matching_blocks()
    return shared / 2 + sum(run.size for run in runs) / size


def _share_of_words(original: Original, definition: SymbolCode) -> float:
    common = (original.word_counts & definition.word_counts).total()
    return 2 * common / (len(original.words) + len(definition.words) + _FEW_WORDS)


def _context_score(original: Original, definition: SymbolCode) -> float:
    """Return the score bonus for members, an owner or siblings that moved along with the symbol."""
    neighbours = original.neighbours
    if neighbours is None:
        return 0
    members = definition.file.members.get(definition.qualified, [])
    kept_members = sum(neighbours.had(f"{original.qualified}.{member}") for member in members)
    score = _MEMBERS_CAME * kept_members / (len(members) + 1)
    if original.shares_owner_with(definition):
        return score + _SAME_OWNER
    siblings = definition.file.members[definition.symbol.parent or ""]
    kept_siblings = sum(neighbours.had(original.owner + name) for name in siblings)
    return score + _SIBLINGS_CAME * kept_siblings / len(siblings)
