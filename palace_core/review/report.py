"""Putting a review together: everything but the learnings."""

from collections.abc import Sequence

from palace_core.changes.trees import Tree
from palace_core.git.failures import explain
from palace_core.git.objects import commit_named
from palace_core.git.ranges import Range, TouchedFile
from palace_core.graph.service import Graph
from palace_core.index.reader import Reader
from palace_core.learning import SHARED_FOLDER
from palace_core.mention import Mention
from palace_core.review.changes import changed_symbols
from palace_core.review.contracts import marked, route_changes
from palace_core.review.docs.check import broken_by
from palace_core.review.docs.documents import KINDS
from palace_core.review.docs.mentions import mentions
from palace_core.review.docs.records import DocReference
from palace_core.review.files import changed_in, paths_taken_away
from palace_core.review.ranking import file_weight, ranked
from palace_core.review.reach import reach_of
from palace_core.review.records import ChangedFile, ChangedSymbol, Review
from palace_core.review.repository import Repository
from palace_core.text import plural, storable

_MOST_FILES = 400  # whose symbols are compared; all are listed

_MOST_MENTIONED = 12  # symbols that are looked up in the docs
_MOST_MENTIONS = 10


def review_code(repository: Repository, span: Range) -> Review:
    """Return the review of a range's code. It is cached until the range or any file changes."""
    kept: Review | None = repository.memos.get_report(("review", span))
    if kept:
        return kept
    files = changed_in(repository, span, untracked=True)
    review = _review(repository, span, files, commit_named(repository.root, "HEAD"))
    if not repository.failure and repository.reader.state.complete:
        repository.memos.put_report(("review", span), review)
    return review


def _review(repository: Repository, span: Range, files: list[TouchedFile], checked_out: str | None) -> Review:
    reader = repository.reader
    notes = [span.note] if span.note else []
    if not files:
        return Review(span.label, span.base, span.head, notes=tuple(notes))
    tree = repository.code.at(span.head)
    changed = files
    if checked_out and not span.head:
        changed = [*files, *changed_in(repository, Range(checked_out, None), untracked=False)]
    tree.include_absent(() if span.head else paths_taken_away(changed))
    files = sorted(files, key=lambda file: -file_weight(reader, file.path))
    if len(files) > _MOST_FILES:
        notes.append(f"Symbols were compared in only {_MOST_FILES:,} of {plural(len(files), 'file')}.")
    compared = [file for file in files[:_MOST_FILES] if not file.path.startswith(f"{SHARED_FOLDER}/")]
    symbols = ranked(reader, changed_symbols(repository, span, compared))
    graph = Graph(repository.index, reader, repository.progress)
    routes = route_changes(repository, graph, span, compared, symbols)
    reach = reach_of(graph, tree, symbols, files, routes.senders)
    # The outline has a symbol for some routes, which says less than the whole route does.
    rerouted = {route.path for route in routes.symbols}
    symbols = [
        symbol
        for symbol in symbols
        if symbol.kind != "route" or symbol.change == "modified" or symbol.path not in rerouted
    ]
    counted = (
        marked(repository, reach.counted(symbol), is_used_elsewhere=symbol in reach.used_elsewhere)
        for symbol in (*routes.symbols, *symbols)
    )
    # What only moved along with its file is of interest if something still looks for it there.
    symbols = ranked(
        reader,
        (symbol for symbol in counted if symbol.diff or symbol.callers or _moved_itself(symbol, files)),
    )
    docs = broken_by(repository, tree, span, files, checked_out) if reader.state.complete else []
    if repository.failure:
        notes.append(f"Part of the history cannot be read. {explain(repository.root, repository.failure)}")
    return Review(
        range=span.label,
        base=span.base,
        head=span.head,
        fresh=not docs,
        changed=_listed(files, symbols),
        symbols=tuple(symbols),
        callers=reach.callers_in_order(symbols),
        tests=tuple(reach.tests),
        docs=tuple(docs),
        mentions=tuple(_mentions(reader, tree, symbols, files, docs)),
        notes=(*notes, *routes.notes, *reach.notes),
    )


def _moved_itself(symbol: ChangedSymbol, files: Sequence[TouchedFile]) -> bool:
    return not any(file.path == symbol.path and file.moved_from for file in files)


def _listed(files: Sequence[TouchedFile], symbols: Sequence[ChangedSymbol]) -> tuple[ChangedFile, ...]:
    names: dict[str, list[str]] = {}
    for symbol in symbols:
        names.setdefault(symbol.path, []).extend([symbol.name] if symbol.name else [])
    place = {path: at for at, path in enumerate(names)}
    return tuple(
        ChangedFile(storable(path), status, tuple(names.get(path, ())), moved_from and storable(moved_from))
        for path, status, moved_from in sorted(files, key=lambda file: place.get(file.path, len(place)))
    )


def _mentions(
    reader: Reader,
    tree: Tree,
    symbols: Sequence[ChangedSymbol],
    files: Sequence[TouchedFile],
    broken: Sequence[DocReference],
) -> list[Mention]:
    """Return the lines of unchanged docs that mention changed symbols; for a changed body, only guides."""
    changed = {file.path for file in files} | tree.from_git
    reported = {(reference.path, reference.line) for reference in broken}
    edited = [symbol for symbol in symbols if symbol.name and symbol.change in ("signature", "modified")]
    found = {
        (mention.path, mention.line): mention
        for symbol in edited[:_MOST_MENTIONED]
        for mention in mentions(reader, symbol.path, symbol.name, 3, guides_only=symbol.change != "signature")
        if mention.path not in changed and (mention.path, mention.line) not in reported
    }
    return sorted(found.values(), key=lambda mention: KINDS.index(mention.kind))[:_MOST_MENTIONS]
