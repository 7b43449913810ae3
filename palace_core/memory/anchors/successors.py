"""Scoring the symbols that an edited, and renamed or moved, symbol may have become.

Alike code is the main evidence. A name that is kept or nearly so, the same owner, and members or siblings
that came along each add to it. The weights were fitted to real refactorings; see docs/verdicts.md.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from palace_core.index.records import Symbol
from palace_core.memory.anchors.setting import Neighbours
from palace_core.memory.anchors.working_tree import ParsedFile
from palace_core.memory.storage.documents import Version

_WORDS = re.compile(r"\w+").findall
_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+").findall
_COMMENTS = re.compile(r'^[ \t]*(?://.*|#\s.*|/\*(?s:.*?)\*/|"""(?s:.*?)""")', re.MULTILINE)
_LONGEST_ALIGNED = 1500  # words; aligning takes quadratic time, so in longer code they are only counted

_LEAST_ALIKE = 0.25
_FEW_WORDS = 2  # added to the size of the code, so that two short functions agreeing proves less
_SIMILAR_NAME = 0.2
_SAME_NAME = 0.15
_SAME_OWNER = 0.1
_SIBLINGS_CAME = 0.15
_MEMBERS_CAME = 0.5

# A symbol may change its kind within one of these groups.
_KIN = (
    ("function", "method"),
    ("class", "struct", "interface", "enum", "type"),
    ("constant", "variable", "field"),
)


class Candidate(NamedTuple):
    score: float
    path: str
    symbol: str
    alike: float
    """The part of the score that comes from its code, from 0 to 1."""

    @property
    def place(self) -> str:
        return f"{self.path}::{self.symbol}"


def bare_name(version: Version) -> str:
    """A symbol's name without its owners. That of a heading, a route or a test may hold dots."""
    symbol = version.symbol or ""
    tails = (symbol[at:] for at in range(len(symbol)) if not at or symbol[at - 1] == ".")
    head = version.text[:300]
    return next((tail for tail in tails if " " in tail and tail in head), symbol.rpartition(".")[2])


def ranked(version: Version, files: Iterable[ParsedFile], *, only_new: bool = True) -> list[Candidate]:
    """The symbols of these files that are at all like the version's, the likeliest first.

    With `only_new`, those that are known to have existed beside the version are left out.
    """
    return sorted((one for file in files for one in _candidates(version, file, only_new)), reverse=True)


def code_likeness(version: Version, file: ParsedFile, symbol: str) -> float:
    """From 0 to 1: how alike the code of a version and a symbol is, their own names aside."""
    new = _words(file.text_of(symbol), file.named[symbol][0].name)
    return _word_likeness(_words(version.text, bare_name(version)), new)


def _candidates(version: Version, file: ParsedFile, only_new: bool) -> Iterator[Candidate]:
    name, owner, neighbours = bare_name(version), _owner(version), Neighbours.stored_in(version)
    old = _words(version.text, name)
    kinds = neighbours and next((kin for kin in _KIN if neighbours.kind in kin), (neighbours.kind,))
    # A lookalike may have moved too, so one with another name is known by that alone.
    lookalikes = {place.partition("::")[2] for place in version.lookalikes} - {version.symbol}

    def existed(symbol: Symbol) -> bool:
        if symbol.qualified in lookalikes or f"{file.path}::{symbol.qualified}" in version.lookalikes:
            return True
        names = (symbol.qualified, owner + symbol.name)  # its class may have been renamed
        return neighbours is not None and any(map(neighbours.had, names))

    for qualified, (symbol, *_) in file.named.items():
        if (file.path, qualified) == (version.path, version.symbol) or (only_new and existed(symbol)):
            continue
        if kinds and symbol.kind not in kinds and qualified != version.symbol:
            continue
        text, is_namesake = file.text_of(qualified), symbol.name == name
        if not is_namesake and not len(version.text) / 5 < len(text) < len(version.text) * 5:
            continue
        alike = _word_likeness(old, _words(text, symbol.name))
        if alike >= _LEAST_ALIKE or is_namesake:
            score = alike + _SIMILAR_NAME * _name_likeness(name, symbol.name) + _SAME_NAME * is_namesake
            score += _setting_score(version, neighbours, file, symbol) if neighbours else 0
            yield Candidate(score, file.path, qualified, alike)


def _word_likeness(old: list[str], new: list[str]) -> float:
    """The mean of the share of words that the two have in common, and the share that are in order too."""
    size = len(old) + len(new) + _FEW_WORDS
    common = in_order = (Counter(old) & Counter(new)).total()
    if 2 * common / size >= _LEAST_ALIKE and size < 2 * _LONGEST_ALIGNED:
        in_order = sum(run.size for run in SequenceMatcher(None, old, new).get_matching_blocks())
    return (common + in_order) / size


def _words(text: str, name: str) -> list[str]:
    return [word for word in _WORDS(_COMMENTS.sub("", text)) if word != name]


def _name_likeness(one: str, other: str) -> float:
    these, those = ({part.lower() for part in _NAME_PARTS(name)} for name in (one, other))
    return 2 * len(these & those) / (len(these) + len(those) or 1)


def _setting_score(version: Version, neighbours: Neighbours, file: ParsedFile, symbol: Symbol) -> float:
    members, owner = file.members.get(symbol.qualified, []), _owner(version)
    kept = sum(neighbours.had(f"{version.symbol}.{member}") for member in members)
    score = _MEMBERS_CAME * kept / (len(members) + 1)
    if file.path == version.path and symbol.qualified == owner + symbol.name:
        return score + _SAME_OWNER
    siblings = file.members[symbol.parent or ""]
    return score + _SIBLINGS_CAME * sum(neighbours.had(owner + name) for name in siblings) / len(siblings)


def _owner(version: Version) -> str:
    """What comes before the symbol's own name, with the dot."""
    return (version.symbol or "").removesuffix(bare_name(version))
