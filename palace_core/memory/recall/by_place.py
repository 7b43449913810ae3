"""Finding the learnings that are about a place in the code, or about a search's hits."""

from collections.abc import Sequence
from functools import cache

from palace_core.changes.trees import Span, Tree
from palace_core.learning import Learning
from palace_core.location import Location
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.anchors.verdicts import Finding
from palace_core.memory.recall.matching import Scores, relevance
from palace_core.memory.recall.ranking import ScoredRow, best
from palace_core.memory.stores import MemoryView, Source
from palace_core.search.meaning.model import Model

_AROUND = 0.8  # anchored to a class around the place, or to a member inside it
_WHOLE_FILE = 0.6
_ELSEWHERE_IN_FILE = 0.3
_FOLDER_ABOVE = 0.3
_SOME_OF_THE_QUERY = 0.24
_MOST_OF_THE_QUERY = 0.49
_HITS_CONSIDERED = 10
_PLENTY = 4  # times the limit: with so many learnings on the best hits, those on later hits are not wanted
_CONTAINERS = frozenset({"class", "struct", "interface", "enum", "module", "impl"})


class RecallTarget:
    """A folder, a file or part of one, with a weight for each symbol that it overlaps."""

    def __init__(self, code: Tree, location: Location, outline: Sequence[Span]) -> None:
        self._code = code
        self._location = location
        self._narrow = bool(location.symbol or location.lines)
        self._names = {name for name, _, _, _ in outline}
        meant = (
            {name for name in self._names if f".{name}".endswith(f".{location.symbol}")}
            if location.symbol
            else set()
        )
        meant = meant & {location.symbol} or meant
        self._spans = (
            [location.lines]
            if location.lines
            else [(first, last) for name, _, first, last in outline if name in meant]
        )
        self._weights = {
            name: _AROUND if meant or kind in _CONTAINERS else 1.0
            for start, end in self._spans
            for name, kind, first, last in outline
            if first <= end and start <= last
        } | dict.fromkeys(meant if self._narrow else self._names, 1.0)

    @classmethod
    def on_disk(cls, code: Tree, location: Location) -> "RecallTarget":
        location = location._replace(path=code.index.path_of(location.path))
        file = code.file(location.path) if location.path else None
        symbols = file.source.symbols if file else ()
        return cls(
            code,
            location,
            [(symbol.qualified, symbol.kind, symbol.line_start, symbol.line_end) for symbol in symbols],
        )

    def candidates(self, source: Source, also: set[int] | None = None) -> dict[int, float]:
        """Returns the learnings that may be about this location, each with an upper bound on its weight.

        Those in `also` get a small weight wherever in the file they are anchored.
        """
        groups = [(_FOLDER_ABOVE, source.repository.anchored_above(self._location.path))]
        for symbol, numbers in source.repository.anchored_in(self._location.path).items():
            if symbol in self._weights or symbol not in self._names:  # it may have been renamed
                groups.append((self._weights.get(symbol, 1.0), numbers))
            elif also:
                groups.append((_ELSEWHERE_IN_FILE, list(also.intersection(numbers))))
        others = [
            place
            for place in source.repository.places_of([*self._weights, ""])
            if place[0] != self._location.path
        ]
        for path, symbol in self._code.missing(others):
            numbers = source.repository.anchored_at(path, symbol)
            numbers = [number for number in numbers if symbol or self._may_hold(source, number)]
            groups.append((self._weights.get(symbol, 1.0), numbers))
        return {number: weight for weight, numbers in sorted(groups) for number in numbers}

    def weight(self, judged: Judgement) -> float:
        return max(map(self._weight, judged.findings), default=0.0) if judged.code is self._code else 0.0

    def _weight(self, finding: Finding) -> float:
        for change in finding.constants:  # this is where the learning was put in doubt
            constant = change.today or change.confirmed
            if constant.path == self._location.path and (
                not self._narrow or constant.symbol in self._weights
            ):
                return 1.0
        if self._location.path.startswith(f"{finding.path}/"):
            return _FOLDER_ABOVE
        if self._location.path and not f"{finding.path}/".startswith(f"{self._location.path}/"):
            return 0.0
        if not self._narrow:
            return 1.0
        if finding.symbol and (finding.symbol in self._names or not finding.lines):
            asked_for = f".{finding.symbol}".endswith(f".{self._location.symbol}")
            return self._weights.get(finding.symbol, float(asked_for and finding.verdict == "orphaned"))
        if finding.lines:
            return float(
                any(finding.lines[0] <= end and start <= finding.lines[1] for start, end in self._spans)
            )
        return _WHOLE_FILE

    def _may_hold(self, source: Source, number: int) -> bool:
        """Whether a learning's anchored folder, file or passage could have moved to this location."""
        from palace_core.memory.anchors.landmarks import share_of_lines

        stored, file = source.repository.numbered(number), self._code.file(self._location.path)
        latest = [anchor[-1] for anchor in stored.anchors if not anchor[-1].symbol] if stored else []
        for folder in (version for version in latest if version.extent == "folder"):
            if not any(self._code.exists(f"{folder.path}/{name}") for name in folder.text.split("\n")):
                return True
        return file is not None and any(share_of_lines(file, version.text) >= 0.5 for version in latest)


def candidates_of(targets: Sequence[RecallTarget], source: Source) -> dict[int, float]:
    """Return the learnings that may be about any of the targets, each with its highest possible weight."""
    scored: dict[int, float] = {}
    for target in targets:
        for number, weight in target.candidates(source).items():
            scored[number] = max(weight, scored.get(number, 0.0))
    return scored


def about(
    view: MemoryView, locations: Sequence[Location], limit: int | None, *, orphaned: bool
) -> tuple[Learning, ...]:
    if not view.sources:
        return ()
    targets = [
        RecallTarget.on_disk(view.code, location) for location in locations if _should_read(view, location)
    ]
    scores: Scores = [candidates_of(targets, source) for source in view.sources]

    def weigh(judged: Judgement, _: ScoredRow) -> float:
        shown = orphaned or judged.verdict != "orphaned"
        return max(target.weight(judged) for target in targets) if shown else 0.0

    return best(view.sources, scores, {"retired": False}, weigh, limit)


def _should_read(view: MemoryView, location: Location) -> bool:
    """Whether to read a location's file. Without `refresh`, a changed file with no anchors is skipped."""
    path = view.code.index.path_of(location.path)
    if view.code.may_refresh or any(source.repository.anchored_in(path) for source in view.sources):
        return True
    return bool(view.code.digests([path])) or any(
        source.repository.anchored_above(path) for source in view.sources
    )


def relevant(
    view: MemoryView,
    query: str,
    passages: Sequence[tuple[str, int, int]],
    limit: int,
    model: Model | None = None,
) -> tuple[Learning, ...]:
    """Returns the learnings to show beside hits, ranked by how well they fit the query and the hits."""
    code = view.code
    said = relevance([source.repository for source in view.sources], query, model)
    touching = [{number for number, share in text.items() if share > _SOME_OF_THE_QUERY} for text in said]
    scores = [
        {number: text[number] for number in numbers if text[number] > _MOST_OF_THE_QUERY}
        for text, numbers in zip(said, touching, strict=True)
    ]
    target = cache(lambda location: RecallTarget(code, location, code.outline(location.path)))
    hits: list[tuple[Location, float]] = []
    on_hits = 0
    for rank, (path, first, last) in enumerate(passages[:_HITS_CONSIDERED]):
        if on_hits >= _PLENTY * limit:
            break
        location, prominence = Location(path, None, (first, last)), 3 / (3 + rank)
        hits.append((location, prominence))
        for source, text, numbers, scored in zip(view.sources, said, touching, scores, strict=True):
            if source.code is not code:
                continue
            for number, weight in target(location).candidates(source, numbers).items():
                scored[number] = max(text.get(number, 0.0) + weight * prominence, scored.get(number, 0.0))
                on_hits += weight > _ELSEWHERE_IN_FILE

    def weigh(judged: Judgement, candidate: ScoredRow) -> float:
        if judged.verdict == "orphaned":
            return 0.0
        text = said[candidate.source_number].get(candidate.row.number, 0.0)
        paths = {finding.path for finding in judged.findings}
        near = [(target(location), prominence) for location, prominence in hits if location.path in paths]
        on_hit = max((hit.weight(judged) * prominence for hit, prominence in near), default=0.0)
        return text + on_hit if on_hit else candidate.score if text > _SOME_OF_THE_QUERY else 0.0

    return best(view.sources, scores, {"retired": False}, weigh, limit)
