"""Ranking a review's changed symbols. A change that can break other code counts more than a large one."""

from collections.abc import Iterable
from math import log2

from palace_core.index import kinds
from palace_core.index.reader import Reader
from palace_core.review.records import ChangedSymbol
from palace_core.syntax.languages import language_of
from palace_core.workspace import roles

_CHANGES = {
    "signature": 5.0,
    "removed": 3.5,
    "renamed": 3.0,
    "modified": 3.0,
    "added": 2.0,
    "moved": 1.0,
    "cosmetic": 0.0,
}
_TAKEN_AWAY = ("removed", "renamed", "moved")
_BROKEN = 10.0  # a name went and is still used
_AT_RISK = 2.0  # a signature changed and a caller did not
_ROUTE = 2.0  # it has no lines to count, and its senders may be outside the repository
_CALLERS = 0.5  # for each doubling of their number
_MOST_CALLERS = 8
_SIZE = 0.6  # likewise, of the lines that changed
_MOST_LINES = 60
_FILES = {
    kinds.SOURCE: 1.0,
    kinds.SCHEMA: 1.0,
    kinds.INTERFACE: 0.6,
    roles.TOOLING: 0.55,
    kinds.CONFIG: 0.5,
    roles.TEST: 0.35,
    roles.EXAMPLE: 0.35,
    roles.DOCS: 0.25,
    kinds.DATA: 0.2,
}
_OTHER_FILES = 0.05  # generated, vendored, translated, changelogs
_OUTSIDE_SYMBOLS = 0.5  # mostly imports


def file_kind(reader: Reader, path: str) -> str:
    """Return a file's kind as the index has it or, for a file that is not indexed, from its path."""
    row = reader.file(path)
    return row.kind if row and not row.skipped else kinds.kind_of(path, language_of(path), 0, "")


def file_weight(reader: Reader, path: str) -> float:
    return _FILES.get(file_kind(reader, path), _OTHER_FILES)


def ranked(reader: Reader, symbols: Iterable[ChangedSymbol]) -> list[ChangedSymbol]:
    """Return the changed symbols sorted with the most consequential first."""
    symbols = list(symbols)
    weights = {path: file_weight(reader, path) for path in {symbol.path for symbol in symbols}}

    def order(symbol: ChangedSymbol) -> tuple[int, float, str, int, str]:
        return _tier(symbol), -weights[symbol.path] * _score(symbol), symbol.path, symbol.line, symbol.name

    return sorted(symbols, key=order)


def _tier(symbol: ChangedSymbol) -> int:
    """Return a sort rank, lowest first: broken contracts, signatures, added contracts, the rest."""
    if not symbol.contract:
        return 3 + symbol.generated
    if symbol.contract == "signature":
        return 1
    return 2 if symbol.change == "added" or (symbol.change == "modified" and not symbol.removed) else 0


def _score(symbol: ChangedSymbol) -> float:
    if symbol.change == "cosmetic":
        return 0.0
    score = _CHANGES[symbol.change]
    score += _CALLERS * log2(1 + min(symbol.callers, _MOST_CALLERS))
    lines = 1 if symbol.change == "removed" else symbol.added + symbol.removed  # there is little to read
    score += _SIZE * log2(1 + min(lines, _MOST_LINES))
    score += _BROKEN * (symbol.change in _TAKEN_AWAY and symbol.callers > 0)
    score += _ROUTE * (symbol.contract == "route")
    score += _AT_RISK * (symbol.change == "signature" and symbol.callers > 0)
    return score if symbol.name else score * _OUTSIDE_SYMBOLS
