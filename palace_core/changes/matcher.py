"""Deciding where a renamed or moved symbol went.

A successor is new, is clearly the best candidate, and is not better explained by another symbol that went
at the same time. When in doubt there is none: a wrong guess would tie knowledge to code that it is not about.

The matcher has no sense of time. To follow a symbol back through history, give the later tree as `before`.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from palace_core.changes.parsed_file import ParsedFile, SymbolCode
from palace_core.changes.scoring import Candidate, Original, code_likeness, ranked, scored
from palace_core.changes.similarity import likeness, longest_words
from palace_core.changes.trees import Tree, most_like

T = TypeVar("T")

FILES_SEARCHED = 6
MOST_NAMESAKES = 20
STILL_ALIKE = 0.6
CONVINCING = 0.88  # this and the two leads are scores; see `scoring`
CLEAR_LEAD = 0.05

_DISPLACING_LEAD = 0.15  # so that a function which was copied and then edited a little stays
_WORTH_PARSING = 0.3
_NEARLY_EQUAL = 0.8
_DISTINCTIVE_WORDS = 6
_RIVAL_FILES = 3


class SymbolMatch(NamedTuple):
    """The symbol that a moved or renamed symbol became."""

    definition: SymbolCode
    alike: float
    """How alike the code is, from 0 to 1. It is 1 if only the name, the place or the formatting changed."""
    unchanged: bool = False
    """It kept its name and its code, and means the same in its new place."""


class Matcher:
    """Matches symbols of the tree `before` with those of `after`.

    `changed` has the paths in `before` of the files that differ, and is read only if needed. Without
    `before`, only what an `Original` records tells which symbols are new.
    """

    def __init__(self, before: Tree | None, after: Tree, changed: Iterable[str] = ()) -> None:
        self._before = before
        self._after = after
        self._changed = changed
        self._owners: dict[str, SymbolMatch | None] = {}

    def successor(
        self, original: Original, search: Callable[[Original], Sequence[SymbolCode]]
    ) -> SymbolMatch | None:
        """Return the symbol that a moved or renamed one became, or None. `search` supplies candidates."""
        if member := self._moved_with_owner(original, search):
            return member
        candidates = search(original)
        for copies in self.copies(original, candidates):
            if new := [copy for copy in copies if self._is_new(original, copy.definition)]:
                if copy := closest(new, original.path, original.qualified, _place_of):
                    return None if self._is_chance(original, copy, candidates) else copy
                candidates = [copy.definition for copy in new]
                break
        if original.neighbours is None:  # then nothing says which of the similar symbols were always there
            return None
        best = _clear_best(self._edited(original, candidates, CONVINCING - CLEAR_LEAD))
        if best is None or self._has_better_predecessor(original, best.definition):
            return None
        return SymbolMatch(best.definition, best.alike)

    def displacement(self, original: Original, file: ParsedFile) -> SymbolMatch | None:
        """Return the symbol in the same file that now has this code, after other code took its name."""
        least = max(
            STILL_ALIKE, code_likeness(original, file.definitions[original.qualified]) + _DISPLACING_LEAD
        )
        edited = self._edited(original, file.definitions.values(), CONVINCING - CLEAR_LEAD)
        best = _clear_best([candidate for candidate in edited if candidate.alike >= least])
        return best and SymbolMatch(best.definition, best.alike)

    def copies(self, original: Original, candidates: Sequence[SymbolCode]) -> Iterator[list[SymbolMatch]]:
        """Yields groups of the candidates that have the same code, the most convincing group first."""
        moved, edited = [], []
        for definition in candidates:
            if definition.name != original.name or definition.place == original.place:
                continue
            same_name = definition.qualified == original.qualified
            alike = likeness(original.text, definition.text)
            if alike >= _WORTH_PARSING and self._has_same_code(original, definition):
                # What a key in a data file means depends on the keys above it.
                moved.append(SymbolMatch(definition, 1, same_name or definition.symbol.kind != "key"))
            elif alike >= STILL_ALIKE and (same_name or definition.path == original.path):
                edited.append(SymbolMatch(definition, alike))
        yield moved
        renamed = list(self._renamed(original, candidates))
        yield [SymbolMatch(definition, 1) for definition, verbatim in renamed if verbatim]
        yield [SymbolMatch(definition, 1) for definition, verbatim in renamed if not verbatim]
        if original.neighbours is None:  # with neighbours, scoring has more to go on
            yield edited

    def _renamed(
        self, original: Original, candidates: Sequence[SymbolCode]
    ) -> Iterator[tuple[SymbolCode, bool]]:
        """Yields the candidates with the same code under another name, and whether the very text is kept."""
        words, size = longest_words(original.text.replace(original.name, "")), len(original.text)
        for definition in candidates:
            text = definition.text
            if definition.name == original.name or not size / 2 - 40 < len(text) < size * 2 + 40:
                continue
            with_old_name = text.replace(definition.name, original.name)
            if with_old_name == original.text or (
                sum(word in text for word in words) >= _NEARLY_EQUAL * len(words)
                and likeness(original.text, with_old_name) >= _NEARLY_EQUAL
                and self._has_same_code(original, definition)
            ):
                yield definition, with_old_name == original.text

    def _has_same_code(self, original: Original, definition: SymbolCode) -> bool:
        names = None if definition.name == original.name else (original.name, definition.name)
        return self._after.parser.same(definition.file.source.language, original.text, definition.text, names)

    def _moved_with_owner(
        self, original: Original, search: Callable[[Original], Sequence[SymbolCode]]
    ) -> SymbolMatch | None:
        """Return the member of the same name in the class that the original's class became, or None."""
        owner = _definition_in(self._before, original.path, original.owner.removesuffix("."))
        if owner is None or _definition_in(self._after, owner.path, owner.qualified):
            return None
        if owner.place not in self._owners:
            self._owners[owner.place] = self.successor(Original.of(owner), search)
        new_owner = self._owners[owner.place]
        if new_owner is None:
            return None
        file = new_owner.definition.file
        member = file.definitions.get(f"{new_owner.definition.qualified}.{original.name}")
        if member is None or not self._is_new(original, member):
            return None
        same_code = next(self.copies(original, [member]))
        return same_code[0] if same_code else SymbolMatch(member, code_likeness(original, member))

    def _edited(self, original: Original, candidates: Iterable[SymbolCode], least: float) -> list[Candidate]:
        """Returns the new symbols that score at least `least`, the best first."""
        unknown = (definition for definition in candidates if not was_beside(original, definition))
        found = ranked(original, unknown, least)
        return [candidate for candidate in found if self._is_new(original, candidate.definition)]

    def _is_new(self, original: Original, definition: SymbolCode) -> bool:
        if definition.place in original.lookalikes:
            return False
        return _definition_in(self._before, definition.path, definition.qualified) is None

    def _is_chance(self, original: Original, copy: SymbolMatch, candidates: Sequence[SymbolCode]) -> bool:
        """Whether equal code may be a coincidence, as it easily is for a one-line getter."""
        found = copy.definition
        if found.qualified == original.qualified:
            return False
        is_short = len(original.words) < _DISTINCTIVE_WORDS
        if is_short and found.name != original.name and not original.shares_owner_with(found):
            return True
        if original.neighbours and found.path != original.path:
            for other, *_ in self._edited(original, candidates, CONVINCING):
                if other is not found and (other.name == found.name or original.shares_owner_with(other)):
                    return True
        return self._has_better_predecessor(original, found)

    def _has_better_predecessor(self, original: Original, definition: SymbolCode) -> bool:
        """Whether `definition` more likely comes from another removed symbol than from `original`."""
        if self._before is None:
            return self._lost_a_lookalike(original, definition)
        own = scored(original, definition)
        least = (own.score if own else 0) + CLEAR_LEAD
        paths = [
            original.path,
            definition.path,
            *most_like(definition.text, self._changed_texts, _RIVAL_FILES),
        ]
        for file in filter(None, map(self._before.file, dict.fromkeys(paths))):
            for rival in file.definitions.values():
                # Several methods of one name may be merged into one, as when they move to a base class.
                is_merged = rival.name == original.name == definition.name and rival.symbol.parent
                if (
                    rival.place != original.place
                    and not is_merged
                    and _definition_in(self._after, rival.path, rival.qualified) is None
                    and scored(Original.of(rival), definition, least)
                ):
                    return True
        return False

    def _lost_a_lookalike(self, original: Original, definition: SymbolCode) -> bool:
        """Whether a lookalike of the original left the definition's class, so is its likelier source."""
        if not definition.symbol.parent or original.shares_owner_with(definition):
            return False
        prefix = f"{definition.path}::"
        in_file = [place.removeprefix(prefix) for place in original.lookalikes if place.startswith(prefix)]
        return any(
            name not in definition.file.named and name.rpartition(".")[0] == definition.symbol.parent
            for name in in_file
        )

    @cached_property
    def _changed_texts(self) -> dict[str, str]:
        return self._before.texts(self._changed) if self._before else {}


def candidates_in(tree: Tree, original: Original, limit: int = FILES_SEARCHED) -> list[SymbolCode]:
    """Returns the symbols in the original's own file, and in the files with its rare words or its name."""
    namesakes = tree.definitions(original.name)
    if len(namesakes) > MOST_NAMESAKES:
        namesakes = [other for other in namesakes if other.qualified == original.qualified and other.parent]
    defining = [other.path for other in namesakes[:MOST_NAMESAKES]]
    paths = dict.fromkeys([original.path, *tree.files_like(original.text, limit), *defining])
    definitions = (
        found for file in filter(None, map(tree.file, paths)) for found in file.definitions.values()
    )
    return [definition for definition in definitions if definition.place != original.place]


def was_beside(original: Original, definition: SymbolCode) -> bool:
    """Whether the original's own record shows that this symbol existed at the same time as it."""
    if definition.place in original.lookalikes:
        return True
    if definition.qualified == original.qualified:
        return definition.path == original.path
    # A lookalike may have moved too, and a neighbour's class may have been renamed.
    if any(place.endswith(f"::{definition.qualified}") for place in original.lookalikes):
        return True
    names = (definition.qualified, original.owner + definition.name)
    return original.neighbours is not None and any(map(original.neighbours.had, names))


def closest(
    options: list[T], path: str, qualified: str | None, place_of: Callable[[T], tuple[str, str | None]]
) -> T | None:
    """Returns the only option, or the only one that kept the file, the qualified name or the file's name."""
    tests: tuple[Callable[[str, str | None], bool], ...] = (
        lambda new_path, _: new_path == path,
        lambda _, new_name: new_name == qualified,
        lambda new_path, _: posixpath.basename(new_path) == posixpath.basename(path),
    )
    for is_kept in tests:
        options = [option for option in options if is_kept(*place_of(option))] or options
    return options[0] if len(options) == 1 else None


def _place_of(match: SymbolMatch) -> tuple[str, str]:
    return match.definition.path, match.definition.qualified


def _definition_in(tree: Tree | None, path: str, qualified: str) -> SymbolCode | None:
    file = tree.file(path) if tree and qualified else None
    return file.definitions.get(qualified) if file else None


def _clear_best(candidates: list[Candidate]) -> Candidate | None:
    best, second = [*(candidate.score for candidate in candidates), 0, 0][:2]
    return candidates[0] if best >= max(CONVINCING, second + CLEAR_LEAD) else None
