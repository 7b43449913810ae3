"""One search, from text to hits."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from palace_core.errors import InputError
from palace_core.index.reader import FileRow, Reader
from palace_core.record import replace
from palace_core.search.application import KnownLine, show_known
from palace_core.search.query import Query, check_length, completed, parse
from palace_core.search.ranking import FINALISTS, Ranking
from palace_core.search.records import Hit, SearchResult, Signal
from palace_core.search.retrieval.candidates import Evidence, gather
from palace_core.search.retrieval.citations import citations
from palace_core.search.retrieval.corpus import Corpus, measure
from palace_core.search.retrieval.postings import Found, find
from palace_core.search.signals import Judge
from palace_core.search.snippets import Presenter, Shown
from palace_core.syntax.languages import NAMES, languages_named
from palace_core.text import did_you_mean
from palace_core.workspace.globs import anywhere
from palace_core.workspace.roles import TEST
from palace_core.workspace.rooms import FloorPlan
from palace_core.workspace.root import Workspace

if TYPE_CHECKING:
    from palace_core.search.meaning.model import Model
    from palace_core.search.signals.meaning import Meaning

_WEAK_BELOW = 0.5  # the share of the query's weight that the first hits must have
_FEW_WORDS = 4  # no file has all the words of a longer question, so less is asked of it
_JUDGED_WEAK = 3  # hits


class Filters(NamedTuple):
    room: str | None = None
    path: str | None = None
    language: str | None = None
    without_tests: bool = False


class _Ranked(NamedTuple):
    file: FileRow
    score: float
    signals: tuple[Signal, ...]
    shown: Shown


class Engine:
    """Keeps what searches of one state of the index have in common."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._corpus: Corpus | None = None

    def search(
        self,
        reader: Reader,
        text: str,
        filters: Filters,
        limit: int,
        *,
        exact: bool,
        regex: bool = False,
        ignore_case: bool = False,
        model: "Model | None" = None,
    ) -> SearchResult:
        check_length(text)
        plan = self._workspace.floor_plan(reader.derived_rooms)
        allowed = _allowed(reader, plan, filters)
        hits = partial(self._hits, plan)
        exact = exact or regex or ignore_case
        if not (text if exact else text.strip()):
            return SearchResult(text, (), reader.state, exact=exact, total=0 if exact else None)
        if exact or not parse(text).terms:  # punctuation has no terms, but can still be found
            wanted = text if exact else text.strip().partition("\n")[0]
            result = _exactly(reader, wanted, allowed, limit, hits, regex=regex, ignore_case=ignore_case)
            if exact:
                result = self._with_unindexed(result, reader, plan, filters, limit)
        else:
            result = self._ranked(reader, text, plan, allowed, limit, model)
        if reader.state.complete and (result.weak or not result.hits):
            from palace_core.search.ignored import ignored_clones

            return replace(result, warnings=(*result.warnings, *ignored_clones(self._workspace.root, reader)))
        return result

    def _with_unindexed(
        self, result: SearchResult, reader: Reader, plan: FloorPlan, filters: Filters, limit: int
    ) -> SearchResult:
        """Add what an exact search finds in files that are too large for the index. Those hits come last."""
        from palace_core.search.patterns import Pattern
        from palace_core.search.unindexed import UnindexedSearch, unindexed_files

        guarded = self._workspace.config().do_not_touch.matches
        files = [file for file in _passing(unindexed_files(reader), plan, filters) if not guarded(file.path)]
        pattern = Pattern(result.query, regex=result.regex, ignore_case=result.ignore_case)
        search = UnindexedSearch(self._workspace.root, files, pattern)
        found = self._hits(
            plan, [_Ranked(file, 1.0, _literal(pattern.regex), shown) for file, shown in search.hits()]
        )
        later = [replace(hit, rank=hit.rank + len(result.hits)) for hit in found]
        total = (result.total or 0) + len(found)
        warnings = tuple(search.warnings(nothing_found=not total))
        return replace(
            result, hits=(*result.hits, *later)[:limit], total=total, more=total > limit, warnings=warnings
        )

    def _ranked(
        self,
        reader: Reader,
        text: str,
        plan: FloorPlan,
        allowed: frozenset[int] | None,
        limit: int,
        model: "Model | None",
    ) -> SearchResult:
        query, hits = parse(text), partial(self._hits, plan)
        corpus = self._measured(reader)
        found = find(reader, corpus, query, filtered=allowed is not None)
        unmatched = _unmatched(found)
        suggestions = _suggestions(reader, text, unmatched)
        if (whole := completed(text, suggestions)) != text:  # the last word is still being typed
            query = parse(whole)
            found = find(reader, corpus, query, filtered=allowed is not None)
        cited = citations(reader, text)
        evidence = gather(reader, corpus, query, found, cited, allowed, limit)
        meaning = _meaning(reader, model, query, evidence) if model else None
        if meaning and len(evidence.files) < FINALISTS:
            evidence = meaning.with_related_files(evidence, allowed)
        judge = Judge(reader, query, evidence, by_meaning=meaning is not None)
        ranking = Ranking(reader, evidence, judge, plan, max(limit, _JUDGED_WEAK), meaning)
        if not ranking.files and "\n" not in text and len(text.strip()) > 2:  # the middle of a word, perhaps
            literal = _exactly(reader, text.strip(), allowed, limit, hits)
            if literal.hits:
                return literal
        first = ranking.files[:_JUDGED_WEAK]
        # Most words of a frame are another machine's, and a report's title need not use the code's words.
        is_located = any(citation.line and citation.file in first for citation in evidence.cited)
        is_answered = is_located or any(
            file.id in match.files for match in evidence.in_body for file in first
        )
        is_answered = is_answered or (meaning is not None and any(map(meaning.is_close, first)))
        words = sum(not term.compound for term in query.terms)
        enough = _WEAK_BELOW * min(1.0, _FEW_WORDS / (words or 1)) ** 0.5
        presenter = Presenter(reader, query, evidence, meaning.passages if meaning else {})
        return SearchResult(
            query=text,
            hits=hits(
                [
                    _Ranked(file, ranking.score(file), ranking.signals(file), presenter.show(file))
                    for file in ranking.files[:limit]
                ]
            ),
            index=reader.state,
            unmatched=() if is_located else unmatched,
            suggestions=() if is_located else suggestions,
            weak=not is_answered and all(judge.coverage(file) < enough for file in first),
            more=ranking.candidates > limit,
            meaning=meaning is not None,
        )

    def put_first(
        self, reader: Reader, result: SearchResult, lines: list[KnownLine], filters: Filters, limit: int
    ) -> SearchResult:
        """Return the result with hits for `lines` put first, for those that pass the filters."""
        plan = self._workspace.floor_plan(reader.derived_rooms)
        allowed, first = _allowed(reader, plan, filters), []
        score = 1.0 + max((hit.score for hit in result.hits), default=0.0)
        for known in lines:
            if (file := reader.file(known.path)) and (allowed is None or file.id in allowed):
                signal = Signal("application", "symbol", f"it {known.reason}", 1.0, score)
                first.append(_Ranked(file, score, (signal,), show_known(reader, known)))
        if not first:
            return result
        paths = {ranked.file.path for ranked in first}
        merged = (*self._hits(plan, first), *(hit for hit in result.hits if hit.path not in paths))
        hits = tuple(replace(hit, rank=rank) for rank, hit in enumerate(merged[:limit], 1))
        more = result.more or len(merged) > limit
        return replace(result, hits=hits, more=more, weak=False, unmatched=(), suggestions=())

    def _measured(self, reader: Reader) -> Corpus:
        corpus = self._corpus
        if corpus is None or corpus.generation != reader.generation:
            corpus = self._corpus = measure(reader)
        return corpus

    def _hits(self, plan: FloorPlan, ranked: list[_Ranked]) -> tuple[Hit, ...]:
        read_only = self._workspace.config().read_only
        return tuple(
            Hit(
                rank=position,
                path=file.path,
                line_start=shown.best.line_start,
                line_end=shown.best.line_end,
                score=score,
                symbol=shown.best.symbol,
                snippet=shown.snippet,
                snippet_line=shown.snippet_line,
                line=shown.best.line,
                room=plan.room_of(file.path),
                language=file.language,
                entry_point=plan.is_entry_point(file.path),
                read_only=read_only.matches(file.path),
                places=shown.others,
                signals=signals,
            )
            for position, (file, score, signals, shown) in enumerate(ranked, 1)
        )


def _meaning(reader: Reader, model: "Model", query: Query, evidence: Evidence) -> "Meaning | None":
    """Return the scorer by meaning; None without a model, or if the query is a name or cites a line."""
    points_at_line = not query.is_described and any(citation.line for citation in evidence.cited)
    if query.single or points_at_line or not evidence.corpus.files:
        return None
    if (similarity := model.similarity_to(query.text)) is None:
        return None
    from palace_core.search.signals.meaning import Meaning

    return Meaning(reader, similarity)


def _exactly(
    reader: Reader,
    text: str,
    allowed: frozenset[int] | None,
    limit: int,
    hits: Callable[[list[_Ranked]], tuple[Hit, ...]],
    *,
    regex: bool = False,
    ignore_case: bool = False,
) -> SearchResult:
    from palace_core.search.exact import files_with, show_exact
    from palace_core.search.patterns import Pattern

    pattern = Pattern(text, regex=regex, ignore_case=ignore_case)
    found = files_with(reader, pattern, allowed)
    signals = _literal(regex)
    ranked = [
        _Ranked(file, 1.0, signals, show_exact(reader, file, ids, pattern)) for file, ids in found[:limit]
    ]
    result = SearchResult(text, hits(ranked), reader.state, exact=True, more=len(found) > limit)
    return replace(result, regex=regex, ignore_case=ignore_case, total=len(found))


def _literal(regex: bool) -> tuple[Signal, ...]:
    reason = "it matches the regular expression" if regex else "it holds the exact text"
    return (Signal("literal", "bm25", reason, 1.0, 1.0),)


def _allowed(reader: Reader, plan: FloorPlan, filters: Filters) -> frozenset[int] | None:
    """The ids of the files that pass the filters, or None if there is no filter."""
    if not any(filters):
        return None
    return frozenset(row.id for row in _passing(reader.files(), plan, filters))


def _passing(rows: list[FileRow], plan: FloorPlan, filters: Filters) -> list[FileRow]:
    has_files = bool(rows)  # without an index there are no rooms to check a name against
    if filters.language:
        languages = languages_named(filters.language)
        if not languages:
            hint = (
                did_you_mean(filters.language, NAMES) or " Give a name or an extension, such as python or py."
            )
            raise InputError(f"There is no language named {filters.language!r}.{hint}")
        rows = [row for row in rows if row.language in languages]
    if filters.without_tests:
        rows = [row for row in rows if row.kind != TEST]
    if filters.path:
        globs = anywhere(filters.path)
        rows = [row for row in rows if globs.matches(row.path)]
    if filters.room and has_files:
        room = plan.resolve(filters.room)
        rows = [row for row in rows if plan.room_of(row.path) == room]
    return rows


def _unmatched(found: list[Found]) -> tuple[str, ...]:
    """The typed words that neither a text nor a path has."""
    missing = (match.term.word for match in found if not match.chunks and not match.paths)
    return tuple(dict.fromkeys(filter(None, missing)))


def _suggestions(reader: Reader, text: str, unmatched: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    if not unmatched:
        return ()
    from palace_core.search.spelling import suggestions

    return suggestions(reader, text, unmatched)
