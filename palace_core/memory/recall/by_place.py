"""The learnings that bear on a place in the code, or on a search's hits."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from palace_core.files import relative_path
from palace_core.memory.anchors.code import Code, Span
from palace_core.memory.anchors.verdicts import Finding
from palace_core.memory.judged import Judged
from palace_core.memory.recall.matching import Scores, relevance
from palace_core.memory.recall.ranking import Candidate, best
from palace_core.memory.records import Learning
from palace_core.memory.views import Source, View

_AROUND = 0.8  # anchored to a class around the place, or to a member inside it
_WHOLE_FILE = 0.6
_ELSEWHERE_IN_FILE = 0.3
_SOME_OF_THE_QUERY = 0.24
_MOST_OF_THE_QUERY = 0.49
_HITS_CONSIDERED = 10
_PLENTY = 4  # times the limit: with so many learnings on the best hits, those on later hits are not wanted
_CONTAINERS = frozenset({"class", "struct", "interface", "enum", "module", "impl"})


class Spot(NamedTuple):
    """A file or a folder, or part of a file."""

    path: str
    symbol: str | None = None
    lines: tuple[int, int] | None = None


class Target:
    """A spot, with the symbols that it overlaps."""

    def __init__(self, code: Code, spot: Spot, outline: Sequence[Span]) -> None:
        self._code = code
        self._spot = spot
        self._narrow = bool(spot.symbol or spot.lines)
        self._names = {name for name, _, _, _ in outline}
        meant = (
            {name for name in self._names if f".{name}".endswith(f".{spot.symbol}")} if spot.symbol else set()
        )
        meant = meant & {spot.symbol} or meant
        self._spans = (
            [spot.lines]
            if spot.lines
            else [(first, last) for name, _, first, last in outline if name in meant]
        )
        self._weights = {
            name: _AROUND if meant or kind in _CONTAINERS else 1.0
            for start, end in self._spans
            for name, kind, first, last in outline
            if first <= end and start <= last
        } | dict.fromkeys(meant if self._narrow else self._names, 1.0)

    @classmethod
    def on_disk(cls, code: Code, spot: Spot) -> "Target":
        spot = spot._replace(path=relative_path(code.root, spot.path))
        file = code.file(spot.path) if spot.path else None
        symbols = file.source.symbols if file else ()
        return cls(code, spot, [(one.qualified, one.kind, one.line_start, one.line_end) for one in symbols])

    def candidates(self, source: Source, also: set[int] | None = None) -> dict[int, float]:
        """The learnings that may bear on it, each with the most that it could, before any is judged.

        Those in `also` count for a little wherever in the file they are anchored.
        """
        groups: list[tuple[float, list[int]]] = []
        for symbol, numbers in source.shelf.anchored_in(self._spot.path).items():
            if symbol in self._weights or symbol not in self._names:  # a lost name may be one of these now
                groups.append((self._weights.get(symbol, 1.0), numbers))
            elif also:
                groups.append((_ELSEWHERE_IN_FILE, list(also.intersection(numbers))))
        others = [
            place for place in source.shelf.places_of([*self._weights, ""]) if place[0] != self._spot.path
        ]
        for path, symbol in self._code.vacated(others):
            numbers = source.shelf.anchored_at(path, symbol)
            numbers = [number for number in numbers if symbol or self._may_hold(source, number)]
            groups.append((self._weights.get(symbol, 1.0), numbers))
        return {number: weight for weight, numbers in sorted(groups) for number in numbers}

    def weight(self, judged: Judged) -> float:
        return max(map(self._weight, judged.findings), default=0.0) if judged.code is self._code else 0.0

    def _weight(self, finding: Finding) -> float:
        if self._spot.path and not f"{finding.path}/".startswith(f"{self._spot.path}/"):
            return 0.0
        if not self._narrow:
            return 1.0
        if finding.symbol:
            asked_for = f".{finding.symbol}".endswith(f".{self._spot.symbol}")
            return self._weights.get(finding.symbol, float(asked_for and finding.verdict == "orphaned"))
        if finding.lines:
            return float(
                any(finding.lines[0] <= end and start <= finding.lines[1] for start, end in self._spans)
            )
        return _WHOLE_FILE

    def _may_hold(self, source: Source, number: int) -> bool:
        """Whether a file or a passage that is gone from its place could have come here."""
        from palace_core.memory.anchors.similarity import share_of_lines

        entry, file = source.shelf.numbered(number), self._code.file(self._spot.path)
        texts = [anchor[-1].text for anchor in entry.anchors if not anchor[-1].symbol] if entry else []
        return file is not None and any(share_of_lines(file, text) >= 0.5 for text in texts)


def about(view: View, spots: Sequence[Spot], limit: int | None, *, orphaned: bool) -> tuple[Learning, ...]:
    if not view.sources:
        return ()
    targets = [Target.on_disk(view.code, spot) for spot in spots if _worth_a_look(view, spot)]
    scores: Scores = [{} for _ in view.sources]
    for source, scored in zip(view.sources, scores, strict=True):
        for target in targets:
            for number, weight in target.candidates(source).items():
                scored[number] = max(weight, scored.get(number, 0.0))

    def weigh(judged: Judged, _: Candidate) -> float:
        shown = orphaned or judged.verdict != "orphaned"
        return max(target.weight(judged) for target in targets) if shown else 0.0

    return best(view.sources, scores, {"retired": False}, weigh, limit)


def _worth_a_look(view: View, spot: Spot) -> bool:
    """In a hurry, a file just edited is not parsed on the chance that anchored code moved into it."""
    path = relative_path(view.code.root, spot.path)
    if view.code.may_refresh or any(source.shelf.anchored_in(path) for source in view.sources):
        return True
    return bool(view.code.digests([path]))


def relevant(
    view: View, query: str, passages: Sequence[tuple[str, int, int]], limit: int
) -> tuple[Learning, ...]:
    """The score is the share of the query in the text, plus the bearing on the best hit."""
    code = view.code
    said = relevance([source.shelf for source in view.sources], query)
    touching = [{number for number, share in text.items() if share > _SOME_OF_THE_QUERY} for text in said]
    scores = [
        {number: text[number] for number in numbers if text[number] > _MOST_OF_THE_QUERY}
        for text, numbers in zip(said, touching, strict=True)
    ]
    target = cache(lambda spot: Target(code, spot, code.outline(spot.path)))
    promising = _promising(view, passages[:_HITS_CONSIDERED])
    hits: list[tuple[Spot, float]] = []
    on_hits = 0
    for rank, (path, first, last) in enumerate(passages[:_HITS_CONSIDERED]):
        if on_hits >= _PLENTY * limit:
            break
        spot, prominence = Spot(path, None, (first, last)), 3 / (3 + rank)
        hits.append((spot, prominence))
        for source, text, numbers, scored in zip(view.sources, said, touching, scores, strict=True):
            if source.code is not code or path not in promising:
                continue
            for number, weight in target(spot).candidates(source, numbers).items():
                scored[number] = max(text.get(number, 0.0) + weight * prominence, scored.get(number, 0.0))
                on_hits += weight > _ELSEWHERE_IN_FILE

    def weigh(judged: Judged, candidate: Candidate) -> float:
        if judged.verdict == "orphaned":
            return 0.0
        text = said[candidate.place].get(candidate.row.number, 0.0)
        paths = {finding.path for finding in judged.findings}
        near = [(target(spot), prominence) for spot, prominence in hits if spot.path in paths]
        bearing = max((one.weight(judged) * prominence for one, prominence in near), default=0.0)
        return text + bearing if bearing else candidate.score if text > _SOME_OF_THE_QUERY else 0.0

    return best(view.sources, scores, {"retired": False}, weigh, limit)


def _promising(view: View, passages: Sequence[tuple[str, int, int]]) -> set[str]:
    """The files in which something is anchored, or all of them if anchored code may have moved to one."""
    shelves = [source.shelf for source in view.sources if source.code is view.code]
    paths = {path for path, _, _ in passages}
    anchored = {path for shelf in shelves for path in shelf.anchored_among(paths)}
    if anchored == paths:
        return paths
    names = ["", *view.code.names_over([passage for passage in passages if passage[0] not in anchored])]
    moved = view.code.vacated([place for shelf in shelves for place in shelf.places_of(names)])
    return paths if moved else anchored
