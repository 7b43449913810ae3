"""`Palace`, the public API that every front end uses. It checks its arguments and delegates."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from palace_core.arguments import (
    choice,
    count,
    optional_count,
    optional_text,
    seconds,
    text,
    texts,
    unicode_text,
)
from palace_core.search.meaning.model import MODEL_USES, ModelUse
from palace_core.services import Services
from palace_core.text import storable
from palace_core.workspace.globs import from_root
from palace_core.workspace.root import discover_root, exact_root

if TYPE_CHECKING:
    import threading

    from palace_core.context.records import ContextPack
    from palace_core.context.sources import Sources
    from palace_core.graph.application.records import RouteReport, Trace
    from palace_core.graph.records import ImpactReport, SymbolReport, Use
    from palace_core.index.catalog import FileInfo
    from palace_core.index.inspection import Status
    from palace_core.index.records import IndexState, SourceFile, Symbol
    from palace_core.index.reports import HealedChange, ScanProgress, ScanReport, Verification
    from palace_core.learning import Learning
    from palace_core.map.records import Orientation, RoomMap
    from palace_core.memory.corridors import Corridors
    from palace_core.memory.learnings import Learnings
    from palace_core.mention import Mention
    from palace_core.reason import Blame, History, Reason, Reasons, Recollection, UndoneFix
    from palace_core.review.docs.records import DocCheck, DocFix
    from palace_core.review.records import Breakage, NamedRange, Review
    from palace_core.search.records import SearchResult
    from palace_core.sessions.sessions import Sessions
    from palace_core.workspace.records import Playbook, Problem, Room
    from palace_core.workspace.settings import Settings


class Palace:
    """One repository's index and memory. Every method is safe to call from any thread.

    Paths are relative to `root`. A method with `refresh` first takes in what changed on disk, unless that
    is false. Errors are subclasses of `PalaceError`.
    """

    def __init__(
        self,
        root: Path,
        max_wait: float | None,
        progress: Callable[[ScanProgress], None] | None,
        model: ModelUse,
    ) -> None:
        """Set up a palace without reading or writing anything. Callers use `open` or `discover`."""
        wait = None if max_wait is None else seconds("max_wait", max_wait)
        self._services = Services(root, wait, progress, choice("use of the model", model, MODEL_USES))
        self._workspace, self._index = self._services.workspace, self._services.index

    @classmethod
    def open(
        cls,
        root: str | os.PathLike[str],
        *,
        max_wait: float | None = None,
        progress: Callable[[ScanProgress], None] | None = None,
        model: ModelUse = "download",
    ) -> Self:
        """Open the palace whose root is exactly this folder. Opening reads and writes nothing.

        A long-lived process should set `max_wait`: a refresh then goes on in the background after so many
        seconds, and the answer says what is pending. Without it, `progress` hears of a refresh's work.

        `model` is for searching by meaning: `download` fetches it at the first question in words, in the
        background if there is a `max_wait`; `present` uses it only if it is on disk; `off` never loads it.
        """
        return cls(exact_root(text("root", root)), max_wait, progress, model)

    @classmethod
    def discover(
        cls,
        start: str | os.PathLike[str] | None = None,
        *,
        max_wait: float | None = None,
        progress: Callable[[ScanProgress], None] | None = None,
        model: ModelUse = "download",
    ) -> Self:
        """Open the palace of the nearest folder with `.palace/` or `.git`, from `start` or here upward."""
        palace = cls(discover_root(optional_text("start", start)), max_wait, progress, model)
        palace._services.start_folder = exact_root("." if start is None else start)
        return palace

    def close(self) -> None:
        """Stop any scan and helper process, and close the databases."""
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The workspace

    @property
    def root(self) -> Path:
        return self._workspace.root

    @property
    def name(self) -> str:
        """The project's name."""
        return self._workspace.config().name

    def relative_path(self, path: str | os.PathLike[str]) -> str:
        """A path as the index spells it, whatever its case, Unicode form, separators or drive notation."""
        return self._index.path_of(text("path", path))

    def worktrees(self) -> tuple[Path, ...]:
        """This workspace's root in each checkout of its repository, with `root` itself first."""
        from palace_core.git.worktrees import worktrees

        return worktrees(self.root)

    def settings(self) -> Settings:
        """The preferences in force."""
        return self._workspace.settings()

    def remember_theme(self, name: str) -> None:
        """Store the workbench's theme in the user's settings."""
        from palace_core.workspace.settings import remember_theme

        remember_theme(text("theme", name))

    def init(self, *, force: bool = False) -> tuple[str, ...]:
        """Write the missing curated files and return their paths. `force` derives the rooms anew."""
        self.scan()
        return tuple(self._services.read_catalog(False, lambda catalog: catalog.init(force=force)))

    def problems(self) -> tuple[Problem, ...]:
        """Return the problems of the room, playbook and settings files that cannot be read."""
        return self._workspace.problems()

    def lint(self) -> tuple[Problem, ...]:
        """Return `problems`, plus any broken config, dead entry point or reference to an unknown room."""
        from palace_core.workspace.lint import lint

        return tuple(lint(self._workspace, lambda: [room.name for room in self.rooms()]))

    def status(self) -> Status:
        """Return an overview of the workspace and its index, without scanning or writing."""
        from palace_core.index.inspection import status

        return status(self._index)

    # The index

    def scan(
        self,
        *,
        full: bool = False,
        graph: bool = False,
        progress: Callable[[ScanProgress], None] | None = None,
    ) -> ScanReport:
        """Bring the index up to date, however long that takes. `full` indexes every file again.

        `graph` also links every file, so that no question about references has to.
        """
        from palace_core.services.scans import scan

        return scan(self._services, progress or self._services.progress, full=full, graph=graph)

    def link_in_background(self, progress: Callable[[ScanProgress], None] | None = None) -> None:
        """Start a background thread that keeps the graph linked until `close`. For long-lived processes.

        `progress` is called on another thread. A tree with over 10,000 files of code is left to questions.
        """
        from palace_core.graph.background import BackgroundLinker

        self._services.run_in_background("linker", BackgroundLinker(self._index, progress))

    def embed_in_background(self) -> None:
        """Until `close`, make the vectors that searches by meaning will need, at the lowest priority.

        For long-lived processes. It waits until the model is on disk, and never downloads it.
        """
        from palace_core.search.meaning.background import BackgroundEmbedder

        self._services.run_in_background("embedder", BackgroundEmbedder(self._index, self._services.model))

    def refresh(self) -> IndexState:
        """Update the index with what changed, waiting at most `max_wait`, and return its state."""
        return self._index.refresh(self._services.progress)

    def revision(self) -> int:
        """A number that changes whenever any process changes the index; 0 if there is none. Cheap to poll."""
        return self._services.read(False, lambda reader: reader.generation)

    def verify(self, *, strict: bool = False, diff: str | None = None) -> Verification:
        """Compare the index with the disk, changing neither. `diff` limits that to a git range's files."""
        from palace_core.index.verify import verify

        return verify(self._index, strict=strict, diff_range=optional_text("diff", diff))

    def watch(
        self, stop: threading.Event | None = None, *, delay: float = 0.1
    ) -> Generator[None, None, None]:
        """Yield at the start, then `delay` seconds after each burst of saves, until `stop` or `close`."""
        from palace_core.index.disk.watch import saves

        return saves(self.root, lambda: self._index.closed.is_set() or bool(stop and stop.is_set()), delay)

    def diff(self, path: str) -> str:
        """Return a unified diff from a file's indexed text to its text on disk."""
        from palace_core.index.inspection import pending_diff

        return pending_diff(self._index, self.relative_path(path))

    def healed(self) -> tuple[HealedChange, ...]:
        """Return the latest file changes that scans indexed and nobody dismissed, newest first."""
        from palace_core.index.changes import recent

        guarded = self._workspace.config().do_not_touch
        return self._services.read(False, lambda reader: recent(reader, guarded))

    def dismiss(self, ids: Iterable[int]) -> None:
        """Take changes off the `healed` list."""
        self._index.dismiss(ids)

    def why(self, path: str, *, refresh: bool = True) -> FileInfo:
        """Return whether a file is indexed, the reason if it is not, and its room."""
        from palace_core.index.inspection import why

        return self._services.read(
            refresh, lambda reader: why(self._workspace, reader, self.relative_path(path))
        )

    def files(self, room: str | None = None, *, refresh: bool = True) -> tuple[FileInfo, ...]:
        """The indexed files, or those of one room, by path."""
        return self._services.read_catalog(
            refresh, lambda catalog: catalog.files(optional_text("room", room))
        )

    def skipped(self, *, refresh: bool = True) -> tuple[FileInfo, ...]:
        """The repository's files that are not indexed, each with its reason."""
        return self._services.read_catalog(refresh, lambda catalog: catalog.skipped())

    def file(self, path: str) -> SourceFile:
        """Return a file as on disk, secrets masked. Raises `NotFoundError` if it would not be indexed."""
        from palace_core.index.inspection import indexed_file

        return indexed_file(self._index, self.relative_path(path))

    # Search

    def search(
        self,
        query: str,
        *,
        limit: int | None = None,
        room: str | None = None,
        path: str | None = None,
        lang: str | None = None,
        exact: bool = False,
        linked: bool = False,
        refresh: bool = True,
        regex: bool = False,
        ignore_case: bool = False,
        tests: bool = True,
        meaning: bool = True,
    ) -> SearchResult:
        """The files that answer a question, or with `exact` those that hold a literal string.

        `regex` and `ignore_case` are variants of `exact`, and imply it.
        Without `tests`, test files are left out.
        Without `meaning`, it goes by words and never waits for the model.
        `path` is a file, a folder or a glob. `limit` is 10 unless the settings say otherwise. `linked` adds
        the workspaces that corridors lead to. The result carries the learnings that bear on it.
        """
        from palace_core.search.engine import Filters
        from palace_core.services.search import search

        glob = None if path is None else from_root(self.root, text("path", path))
        return search(
            self._services,
            unicode_text("query", query),
            Filters(optional_text("room", room), glob, optional_text("language", lang), not tests),
            None if limit is None else count("limit", limit),
            exact=exact,
            regex=regex,
            ignore_case=ignore_case,
            linked=linked,
            meaning=meaning,
            refresh=refresh,
        )

    # References

    def symbol(self, name: str, *, refresh: bool = True, reasons: bool = True) -> SymbolReport:
        """The definitions, uses and calls of `NAME`, `PATH::NAME`, `PATH:LINE` or a request.

        A `PATH` alone gives its outline, and the lines that render or request it.
        Without `reasons`, no history is read.
        """
        from palace_core.services.references import symbol

        return symbol(self._services, unicode_text("name", name), refresh=refresh, reasons=reasons)

    def impact(self, locations: str | Iterable[str], *, depth: int = 2, refresh: bool = True) -> ImpactReport:
        """What a change to these symbols, lines or files could break, and which tests to run.

        Callers are followed up to `depth` steps away. A name that several symbols have is an error.
        """
        from palace_core.services.references import impact

        places = list(map(storable, texts("locations", locations)))
        return impact(self._services, places, count("depth", depth), refresh=refresh)

    def routes(
        self, words: str | Iterable[str] = (), *, refresh: bool = True, unasked: bool = False
    ) -> RouteReport:
        """Every route, or those that have all of some words in their method, pattern, handler or file.

        With `unasked`, none are read during a first scan, or in a tree too large to link in the background.
        """
        from palace_core.services.references import routes

        wanted = [word for given in texts("words", words) for word in storable(given).split()]
        return routes(self._services, wanted, refresh=refresh, unasked=unasked)

    def handlers(self, requests: str | Iterable[str]) -> dict[str, Symbol]:
        """Return the route, as `GET /pets/{id}`, that answers each request, mapped to its handler.

        It never scans or waits: without routes that have been read and are as on disk, there are none.
        """
        wanted = list(map(storable, texts("requests", requests)))
        return self._services.read_graph(False, lambda graph: graph.known_handlers(wanted))

    def trace(self, location: str, *, to: str | None = None, up: bool = False, refresh: bool = True) -> Trace:
        """Trace the calls from a location down to tables, templates, jobs and outside services.

        `to` gives only the shortest way to another location. `up` gives what leads to it instead.
        """
        from palace_core.services.references import trace

        start, end = unicode_text("location", location), None if to is None else unicode_text("to", to)
        return trace(self._services, start, end, up=up, refresh=refresh)

    def definitions_at(self, path: str, line: int, column: int, *, refresh: bool = True) -> tuple[Use, ...]:
        """Where the name at a position is declared. Lines and columns count from 1, in characters."""
        position = self.relative_path(path), count("line", line), count("column", column)
        return self._services.read_graph(refresh, lambda graph: graph.definitions_at(*position))

    def string_uses_at(
        self, path: str, line: int, column: int | None = None, *, refresh: bool = True
    ) -> tuple[Use, ...]:
        """The lines that request, render or query the handler, template, table or key at a position.

        The position may define it or name it. Without `column`, it is whatever starts on the line.
        """
        position = self.relative_path(path), count("line", line), optional_count("column", column)
        return self._services.read_graph(refresh, lambda graph: graph.string_uses_at(*position))

    def symbols(
        self, query: str = "", *, limit: int | None = None, refresh: bool = True
    ) -> tuple[Symbol, ...]:
        """The symbols whose qualified names have the letters of `query` in order, the closest first."""
        from palace_core.index.names import symbols_like

        query, limit = unicode_text("query", query).strip(), optional_count("limit", limit)
        return self._services.read(refresh, lambda reader: symbols_like(reader, query, limit))

    # Memory

    def learn(
        self,
        content: str,
        *,
        anchors: Sequence[str] = (),
        confidence: float = 0.8,
        kind: str = "learning",
        scope: str | None = None,
        path: str | None = None,
        author: str | None = None,
        session: str | None = None,
    ) -> Learning:
        """Record a learning. Once this returns, it is on disk.

        An anchor is a file, a folder, `path:LINE`, `path:FIRST-LAST`, `path::Symbol` or a symbol's name.
        Without any, file names and identifiers in the text anchor it.
        `path` names the room or file of those scopes. The author is
        by default the session's agent, else git's `user.name`. Saying the same thing again returns the
        earlier learning, with `repeated` set and any new explicit anchors added.
        """
        from palace_core.memory.creation import record

        anchors, path = texts("anchors", anchors), optional_text("path", path)
        return record(
            self._services.memory.stores, content, anchors, confidence, kind, scope, path, author, session
        )

    def recall(
        self,
        query: str = "",
        *,
        at: str | None = None,
        verdict: str | None = None,
        kind: str | None = None,
        room: str | None = None,
        author: str | None = None,
        origin: str | None = None,
        session: str | None = None,
        limit: int | None = 10,
        everything: bool = False,
        refresh: bool = True,
    ) -> Recollection:
        """Learnings from here, the personal store and linked workspaces, best first.

        The keywords narrow the result; `at` is an anchor or a folder, and `origin` is as in `Learning`.
        Orphaned learnings come only when `verdict` asks for them, or with `everything`, which also adds
        the retired. Anchored files are always read from disk; the index is refreshed only to look for code
        that has left its place. The tuple also has the `reasons` for `query` and `at`, unless a keyword
        that only learnings have is given.
        """
        from palace_core.memory.recall.by_text import RecallFilters
        from palace_core.services.reasons import recall

        filters = RecallFilters(
            optional_text("anchor", at), verdict, kind, room, author, origin, session, everything
        )
        return recall(self._services, text("query", query), filters, limit, refresh)

    # History and reasons

    def history(self, location: str, limit: int = 20) -> History:
        """The commits that changed a symbol, some lines, a file or a request's handler, newest first.

        Renames and moves are followed and listed, and reformatting is passed over. `PATH:LINE` is the symbol
        around that line. The tuple's `notes` say what is lacking, as without git or in a shallow clone.
        """
        return self._services.historian.history(unicode_text("location", location), count("limit", limit))

    def reasons(
        self, query: str = "", *, at: str | None = None, limit: int = 5, refresh: bool = True
    ) -> Reasons:
        """The commit messages, decisions, instructions and comments that explain today's code, best first.

        They explain the code `at` a location, or answer the `query`, or both.
        """
        from palace_core.services.reasons import reasons

        query, limit = text("query", query), count("limit", limit)
        return reasons(self._services, query, optional_text("location", at), limit, refresh)

    def learn_reason(
        self, reason: Reason | str, *, at: str | None = None, session: str | None = None
    ) -> Learning:
        """Record a reason as a learning, anchored to the code that it explains.

        Give a `Reason`, or its `source`. With `at`, a source is anchored only to its code at that location.
        """
        from palace_core.reason import Reason
        from palace_core.services.reasons import written_at

        if not isinstance(reason, Reason):
            reason = written_at(self._services, unicode_text("reason", reason), optional_text("location", at))
        kind = "decision" if reason.kind == "decision" else "learning"
        return self.learn(reason.cited, anchors=reason.anchors, kind=kind, session=session)

    def blame(self, path: str) -> Blame:
        """The commit that wrote each line of a file as it is on disk, through moves and reformatting."""
        file = self.file(path)
        return self._services.historian.blame(file.path, file.text.count("\n"))

    def undone_fixes(self, path: str, *, read_history: bool = True) -> tuple[UndoneFix, ...] | None:
        """Return the bug fixes that a file's uncommitted changes undo; None if its history is missing.

        Without `read_history`, only what earlier questions have read is used, so the answer is quick.
        """
        return self._services.historian.undone_fixes(self.relative_path(path), read=read_history)

    @property
    def learnings(self) -> Learnings:
        """The interface for showing, confirming, editing, sharing and checking learnings."""
        return self._services.memory.learnings

    @property
    def sessions(self) -> Sessions:
        """The interface to sessions and their activities."""
        return self._services.sessions

    @property
    def corridors(self) -> Corridors:
        """The interface to the personal store and to links with other workspaces."""
        return self._services.memory.corridors

    def notices(self) -> tuple[str, ...]:
        """Return the messages for the user that arose since the last call, one line each.

        For example that memory was restored or imported, or that a shared file, a link, the database or the
        model is unusable. Ask after an operation. A standing problem is given once for each `Palace`.
        """
        return self._services.take_notices()

    # Changes and docs

    def review(self, range: str | None = None, *, refresh: bool = True) -> Review:
        """What a git range touches: symbols, their callers and tests, and the learnings and docs on them.

        Without `range`: this branch since it left the default one, with uncommitted and untracked work.
        """
        review = self._services.reviewer.review(optional_text("range", range), self._services.memory, refresh)
        return self._services.historian.with_undone_fixes(review)

    def breakage(
        self, paths: str | Iterable[str], *, session: str | None = None, within: float = 2.0
    ) -> Breakage:
        """The lines that edits of these files broke: uses of what is gone, and calls that no longer fit.

        Each file is compared with the version that `session` last saw, or else the index's, or else `HEAD`'s.
        It never scans, looks for about `within` seconds, and finds nothing without an index.
        """
        edited = map(self.relative_path, texts("paths", paths))
        seen = {path: self.sessions.last_seen(session, path) if session else None for path in edited}
        return self._services.reviewer.breakage(seen, seconds("time", within))

    def ranges(self, limit: int = 200) -> tuple[NamedRange, ...]:
        """Return ranges to offer for review: the latest unmerged branches, then this branch's commits."""
        from palace_core.review.named_ranges import named_ranges

        return named_ranges(self.root, count("limit", limit))

    def verify_docs(
        self, path: str | None = None, *, within: float | None = None, refresh: bool = True
    ) -> DocCheck:
        """Find references in the docs to code that has gone or moved; with `path`, in that document only.

        The first check reads the history, which can take a while. After about `within` seconds it gives
        what it has, and the next call goes on from there.
        """
        only = None if path is None else self.relative_path(path)
        return self._services.reviewer.verify_docs(
            only, None if within is None else seconds("time", within), refresh
        )

    def fix_docs(self, path: str | None = None) -> DocFix:
        """Rewrite the references whose move is unambiguous, in all documents or in one."""
        return self._services.reviewer.fix_docs(None if path is None else self.relative_path(path))

    def mentions(
        self,
        path: str,
        symbol: str | None = None,
        *,
        limit: int = 10,
        guides_only: bool = False,
        refresh: bool = True,
    ) -> tuple[Mention, ...]:
        """The lines of the docs that name a file, or a symbol in it.

        Guides come first: agents' instructions, then decision records. They also count for a file if they
        name one of its symbols.
        """
        from palace_core.review.docs.mentions import mentions

        path, symbol, limit = self.relative_path(path), optional_text("symbol", symbol), count("limit", limit)
        return tuple(
            self._services.read(
                refresh, lambda reader: mentions(reader, path, symbol, limit, guides_only=guides_only)
            )
        )

    # Context

    def context(
        self,
        goal: str | None = None,
        *,
        diff: str | None = None,
        playbook: str | None = None,
        budget: int = 4000,
    ) -> ContextPack:
        """Return a pack of context for a goal, a git range or a playbook, within `budget` tokens.

        With none of the three, it is a tour of the rooms.
        """
        from palace_core.context.packs import make_pack

        return self._pack(make_pack, goal, diff, playbook, budget)

    def collect(
        self,
        goal: str | None = None,
        *,
        diff: str | None = None,
        playbook: str | None = None,
        budget: int = 4000,
    ) -> ContextPack:
        """Build and save a pack in `.palace/outputs/context-pack.json`. No goal means the last goal."""
        from palace_core.context.stored import collect

        return self._pack(collect, goal, diff, playbook, budget)

    def briefing(self, session: str | None = None, *, short: bool = False) -> str:
        """Text to resume from: other sessions, the top learnings, and what changed since `session` saw it.

        It never scans.
        """
        from palace_core.context.briefing import briefing

        return briefing(self._workspace, self._index, self.sessions, session, short=short)

    # Rooms and playbooks

    def rooms(self, *, refresh: bool = True) -> tuple[Room, ...]:
        """The rooms by name: those in `.palace/rooms/`, or else derived from the tree."""
        return self._services.read_catalog(refresh, lambda catalog: catalog.rooms())

    def room(self, name: str, *, refresh: bool = True) -> Room:
        return self._services.read_catalog(refresh, lambda catalog: catalog.room(text("room", name)))

    def map(self, *, refresh: bool = True) -> RoomMap:
        """The rooms with their key symbols, and which depends on which. The first call reads all the code."""
        from palace_core.map.rooms import room_map

        return self._services.read_catalog(
            refresh, lambda catalog: room_map(self._services.graph(catalog.reader), catalog)
        )

    def orientation(self, *, refresh: bool = True) -> Orientation:
        """Return the project's overview: its stack, how to run and test it, its routes, models and jobs."""
        from palace_core.map.orientation import orientation

        return self._services.read_graph(refresh, orientation)

    def references_between(self, room: str, on: str, *, refresh: bool = True) -> tuple[Use, ...]:
        """The lines of `room` that make it depend `on` another room."""
        from palace_core.map.rooms import references_between

        names = text("room", room), text("room", on)
        return self._services.read_catalog(
            refresh, lambda catalog: references_between(self._services.graph(catalog.reader), catalog, *names)
        )

    def rooms_of(self, paths: Iterable[str]) -> dict[str, str]:
        """The room that each path is in, or would be in."""
        given = texts("paths", paths)
        return self._services.read_catalog(
            False, lambda catalog: {path: catalog.plan.room_of(path) for path in given}
        )

    def create_room(self, name: str, entry_points: Sequence[str], summary: str = "") -> Room:
        """Create a room and return it. Any derived rooms are first written to files of their own."""
        name, entries = text("name", name).strip(), texts("entry points", entry_points)
        self._services.read_catalog(
            True, lambda catalog: catalog.create(name, text("summary", summary), entries)
        )
        return self.room(name, refresh=False)

    def add_entry_point(self, room: str, path: str) -> Room:
        self._services.read_catalog(True, lambda catalog: catalog.add_entry_point(room, text("path", path)))
        return self.room(room, refresh=False)

    def remove_entry_point(self, room: str, path: str) -> Room:
        """Remove an entry point from a room, and return the room. The last one cannot be removed."""
        self._services.read_catalog(
            True, lambda catalog: catalog.remove_entry_point(room, text("path", path))
        )
        return self.room(room, refresh=False)

    def room_manifest(self, room: str) -> str:
        """Return the path of a room's file. If the room is derived, its file is written first."""
        return self._services.read_catalog(True, lambda catalog: catalog.manifest(room))

    def playbooks(self) -> tuple[Playbook, ...]:
        return self._workspace.playbooks().items

    def playbook(self, name: str) -> Playbook:
        return self._workspace.playbook(text("playbook", name))

    def save_trace(self, name: str, *traces: Trace) -> Playbook:
        """Write a new playbook with the steps of the traces, and the rooms on their way."""
        from palace_core.services.playbooks import save_trace

        return save_trace(self._services, text("name", name).strip(), traces)

    def _pack(
        self,
        make: Callable[[Sources, str | None, str | None, Playbook | None, int], ContextPack],
        goal: str | None,
        diff: str | None,
        playbook: str | None,
        budget: int,
    ) -> ContextPack:
        from palace_core.context.sources import Sources

        return make(
            Sources(
                self._workspace, self._index, self._services.memory, self._services.historian, self.search
            ),
            optional_text("goal", goal),
            optional_text("diff", diff),
            self.playbook(playbook) if playbook else None,
            count("budget", budget),
        )
