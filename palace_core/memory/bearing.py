"""The learnings that bear on a place in the code, or on a search's hits."""

from collections.abc import Sequence
from typing import NamedTuple

from palace_core.memory.code import Code, File
from palace_core.memory.judged import Judged
from palace_core.memory.library import Source, View
from palace_core.memory.matching import Scores, relevance
from palace_core.memory.ranking import Candidate, best
from palace_core.memory.records import Learning
from palace_core.memory.verdicts import Finding
from palace_core.workspace.folders import relative_path

_AROUND = 0.8  # anchored to a class around the place, or to a member inside it
_WHOLE_FILE = 0.6
_ELSEWHERE_IN_FILE = 0.3
_MOST_OF_THE_QUERY = 0.49
_HITS_CONSIDERED = 10


class Spot(NamedTuple):
    """A file or a folder, or part of a file."""

    path: str
    symbol: str | None = None
    lines: tuple[int, int] | None = None


class Target:
    """A spot, with the symbols that it overlaps today."""

    def __init__(self, code: Code, spot: Spot) -> None:
        self._code = code
        self.path = relative_path(code.root, spot.path)
        self._symbol = spot.symbol
        self._file = code.file(self.path) if self.path else None
        self._narrow = bool(spot.symbol or spot.lines)
        self._spans = [spot.lines] if spot.lines else []
        self._weights: dict[str, float] = {}
        named = self._file.named if self._file else {}
        meant = [name for name in named if spot.symbol and f".{name}".endswith(f".{spot.symbol}")]
        meant = [spot.symbol] if spot.symbol in meant and spot.symbol else meant
        self._spans += [(symbol.line_start, symbol.line_end) for name in meant for symbol in named[name]]
        for name, symbols in named.items():
            if not self._narrow or name in meant:
                self._weights[name] = 1.0
            elif over := [symbol for symbol in symbols if self._overlaps(symbol.line_start, symbol.line_end)]:
                inner = not meant and over[0].kind in (
                    "function",
                    "method",
                    "constant",
                    "variable",
                    "heading",
                )
                self._weights[name] = 1.0 if inner else _AROUND

    def candidates(self, source: Source) -> dict[int, float]:
        """The learnings that may bear on it, each with the most that it could, before any is judged."""
        found: dict[int, float] = {}
        named = self._file.named if self._file else {}
        for number, symbol in source.shelf.anchored_in(self.path):
            # A name that the file no longer has may have become one of those in question.
            weight = self._weights.get(symbol, 0.0 if symbol in named else 1.0)
            if weight > found.get(number, 0.0):
                found[number] = weight
        if self._file:
            others = [
                place for place in source.shelf.places_of([*self._weights, ""]) if place[0] != self.path
            ]
            for path, symbol in self._code.vacated(others) if others else ():
                for number in source.shelf.anchored_at(path, symbol):
                    if symbol or _may_have_come_to(self._file, source, number):
                        found[number] = max(found.get(number, 0.0), self._weights.get(symbol, 1.0))
        return found

    def weight(self, judged: Judged) -> float:
        return max(map(self._weight, judged.findings), default=0.0) if judged.code is self._code else 0.0

    def _weight(self, finding: Finding) -> float:
        if not f"{finding.path}/".startswith(f"{self.path}/"):
            return 0.0
        if finding.symbol:
            asked_for = not self._narrow or f".{finding.symbol}".endswith(f".{self._symbol}")
            return self._weights.get(finding.symbol, float(asked_for))
        if finding.lines:
            return float(not self._narrow or self._overlaps(*finding.lines))
        return _WHOLE_FILE if self._narrow else 1.0

    def _overlaps(self, first: int, last: int) -> bool:
        return any(first <= end and start <= last for start, end in self._spans)


def _may_have_come_to(file: File, source: Source, number: int) -> bool:
    from palace_core.memory.likeness import share_of_lines

    entry = source.shelf.numbered(number)
    texts = [anchor[-1].text for anchor in entry.anchors if not anchor[-1].symbol] if entry else []
    return any(share_of_lines(file, text) >= 0.5 for text in texts)


def about(view: View, spots: Sequence[Spot], limit: int | None, *, orphaned: bool) -> tuple[Learning, ...]:
    if not view.sources:
        return ()
    targets = [Target(view.code, spot) for spot in spots]
    scores: Scores = [{} for _ in view.sources]
    for source, scored in zip(view.sources, scores, strict=True):
        for target in targets:
            for number, weight in target.candidates(source).items():
                scored[number] = max(weight, scored.get(number, 0.0))

    def weigh(judged: Judged, _: Candidate) -> float:
        shown = orphaned or judged.verdict != "orphaned"
        return max(target.weight(judged) for target in targets) if shown else 0.0

    return best(view.sources, scores, {"retired": False}, weigh, limit)


def relevant(
    view: View, query: str, passages: Sequence[tuple[str, int, int]], limit: int
) -> tuple[Learning, ...]:
    """The score is the share of the query in the text, plus the bearing on the best hit."""
    said = relevance([source.shelf for source in view.sources], query)
    own = [place for place, source in enumerate(view.sources) if source.code is view.code]
    hits = [
        (Target(view.code, Spot(path, None, (first, last))), 3 / (3 + rank))
        for rank, (path, first, last) in enumerate(passages[:_HITS_CONSIDERED] if own else ())
    ]
    scores = [
        {number: share for number, share in each.items() if share > _MOST_OF_THE_QUERY} for each in said
    ]
    for place in own:
        for target, prominence in hits:
            shelf, text = view.sources[place].shelf, said[place]
            weights = {
                number: _ELSEWHERE_IN_FILE for number, _ in shelf.anchored_in(target.path) if number in text
            }
            for number, weight in (weights | target.candidates(view.sources[place])).items():
                score = text.get(number, 0.0) + weight * prominence
                scores[place][number] = max(score, scores[place].get(number, 0.0))

    def weigh(judged: Judged, candidate: Candidate) -> float:
        if judged.verdict == "orphaned":
            return 0.0
        text = said[candidate.place].get(candidate.row.number, 0.0)
        bearing = max((target.weight(judged) * prominence for target, prominence in hits), default=0.0)
        return text + bearing if bearing else candidate.score if text else 0.0

    return best(view.sources, scores, {"retired": False}, weigh, limit)
