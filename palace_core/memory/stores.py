"""`Stores`: every place where learnings are kept. `MemoryView`: those that one operation reads."""

import contextlib
import os
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from palace_core.changes.trees import Tree
from palace_core.errors import InputError, NotFoundError, PalaceError, StorageError
from palace_core.files import PALACE, clear_drafts, drafts_in
from palace_core.git.checkouts import common_folder
from palace_core.git.folder_changes import branches_stamp
from palace_core.index.service import Index, Progress
from palace_core.learning import SHARED_FOLDER
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.file_names import JOURNAL, LEDGER
from palace_core.memory.storage.activity_log import find_session
from palace_core.memory.storage.amendments import conflicts, only_trims
from palace_core.memory.storage.cache import Cache
from palace_core.memory.storage.database import LONG_WAIT, SHORT_WAIT
from palace_core.memory.storage.documents import StoredLearning, ids_matching
from palace_core.memory.storage.ledger import Entries, Ledger
from palace_core.memory.storage.memos import Memos
from palace_core.memory.storage.paths import folder_in_git, personal_paths, workspace_paths
from palace_core.memory.storage.repository import Repository
from palace_core.memory.storage.shared_files import DRAFT, SharedFolder, SharedListing
from palace_core.memory.storage.store import MemoryStore
from palace_core.memory.storage.upgrades import open_foreign
from palace_core.search.meaning.model import Model
from palace_core.syntax.fingerprint import VERSION as FINGERPRINT_VERSION
from palace_core.text import shorten
from palace_core.workspace.root import Workspace

OWN_ORIGINS = ("local", "shared", "personal")


class Source(NamedTuple):
    """One database of learnings, and the code to judge them by."""

    origin: str
    repository: Repository
    code: Tree | None
    """What its anchors are judged against. The personal store has none."""
    overridden: frozenset[str] = frozenset()
    """The ids that also have a shared file, which takes precedence."""


class FoundLearning(NamedTuple):
    """A learning, and where it is kept."""

    stored: StoredLearning
    source: Source

    def judged(self) -> Judgement:
        return Judgement(self.stored, self.source.origin, self.source.code)


class MemoryView(NamedTuple):
    sources: list[Source]
    """The nearest first: shared, local, personal, then the links by name."""
    listing: SharedListing
    code: Tree

    def find(self, given: str) -> FoundLearning:
        named = ids_matching(
            given, [id for source in self.sources for id in source.repository.ids_holding(given.strip())]
        )
        if len(named) > 1:
            more = f" and {len(named) - 5:,} more" if len(named) > 5 else ""
            raise InputError(
                f"{given!r} could be learning {', '.join(named[:5])}{more}. Give more of the id."
            )
        for source in self.sources:
            if stored := named and source.repository.get(named[0]):
                return FoundLearning(stored, source)
        raise NotFoundError(f"There is no learning {shorten(given, 40)!r}. See `palace recall --all`.")

    def saying(self, content: str) -> FoundLearning | None:
        for source in self.sources:
            for identifier in source.repository.ids_saying(content):
                if identifier not in source.overridden and (stored := source.repository.get(identifier)):
                    return FoundLearning(stored, source)
        return None

    def everything(self) -> Iterator[FoundLearning]:
        for source in self.sources:
            yield from (
                FoundLearning(stored, source)
                for stored in source.repository.all()
                if stored.id not in source.overridden
            )


class Linked(NamedTuple):
    """Another workspace. Its index is kept fresh like any other; its memory is only read."""

    name: str
    code_index: Index
    cache: Cache


class Stores:
    def __init__(
        self,
        workspace: Workspace,
        index: Index,
        max_wait: float | None,
        progress: Progress | None,
        model: Model | None = None,
    ) -> None:
        self.workspace = workspace
        self.root = workspace.root
        self.index = index
        self.model = model
        self._max_wait = max_wait
        self._progress = progress
        self.store = MemoryStore(lambda: workspace_paths(self.root), self.warn)
        self.personal = MemoryStore(personal_paths, self.warn)
        self.cache = Cache(self.root, *index.folder, "learnings.db")
        self.shared = SharedFolder(self.root, self.cache)
        self._git_folders: tuple[Path | None, Path | None] = None, None
        self._cleared_drafts = False
        self.stale_files: dict[str, str] = {}
        """A notice for each shared file that is behind, by id. Whoever mends the file removes its notice."""
        self._lock = threading.Lock()
        self._warnings: dict[str, bool] = {}  # whether each has been handed out
        self._linked: dict[Path, tuple[Index, Cache]] = {}

    @property
    def ledger(self) -> Ledger:
        return _ledger_of(self._in_git[1])

    @property
    def _in_git(self) -> tuple[Path | None, Path | None]:
        """Returns git's common folder and ours inside it. They are cached once they exist."""
        if self._git_folders[1] is None:
            self._git_folders = common_folder(self.root), folder_in_git(self.root)
        return self._git_folders

    def catch_up(self, wait: float = LONG_WAIT, *, always: bool = False) -> Entries:
        """Updates the ledger with the commits since it was last updated, and returns its entries.

        Unless `always`, git is left alone in a repository that is known to have shared nothing.
        """
        ledger, (common, folder) = self.ledger, self._in_git
        entries = ledger.read()
        if common is None or folder is None:
            return entries
        never_looked = entries.stamp is None and os.path.exists(folder / JOURNAL)
        wanted = always or entries.texts or never_looked or os.path.isdir(self.root / SHARED_FOLDER)
        if not wanted or entries.stamp == branches_stamp(common) or not ledger.can_be_written():
            return entries
        from palace_core.memory.committed_changes import catch_up

        with contextlib.suppress(StorageError):  # the next look tries again
            catch_up(self.root, common, ledger, self.store, wait)
        return ledger.read()

    def view(
        self,
        *,
        own: bool = True,
        personal: bool = False,
        linked: bool = False,
        lenient: bool = False,
        refresh: bool = True,
        wait: float = LONG_WAIT,
        code: Tree | None = None,
    ) -> MemoryView:
        """Open the chosen sources. A broken one gives a warning; the main one raises, unless `lenient`.

        With the `code` of an earlier view, the files that it has read are not read again.
        """
        view = self.shared_view(refresh=refresh, wait=wait) if own else self._empty_view(refresh)
        if code:
            view = MemoryView([source._replace(code=code) for source in view.sources], view.listing, code)
        if own:
            with self._warning_on_error(lenient):
                if database := self.store.existing(wait):
                    overridden = frozenset(view.listing.names)
                    view.sources.append(Source("local", Repository(database, wait), view.code, overridden))
        if personal:
            with self._warning_on_error(own):
                if database := self.personal.existing(wait):
                    view.sources.append(Source("personal", Repository(database, wait), None))
        for other in self.linked() if linked else ():
            try:
                view.sources.extend(self._linked_sources(other, refresh, wait))
            except PalaceError as error:
                self.warn_of_link(other.name, error)
        return view

    def shared_view(
        self, *, refresh: bool = True, wait: float = LONG_WAIT, quiet: bool = False
    ) -> MemoryView:
        entries = self.catch_up(wait)
        view = self._empty_view(refresh)._replace(listing=self.shared.listing(entries))
        for problem in () if quiet else view.listing.problems.values():
            self.warn(problem)
        if view.listing.database:
            view.sources.append(Source("shared", Repository(view.listing.database, wait), view.code))
        self.stale_files = _stale_files(view, entries, checking=quiet)
        self._clear_drafts()
        return view

    def links(self) -> dict[str, str]:
        if database := self.personal.existing():
            with database.reading() as db:
                return dict(db.execute("SELECT name, path FROM links ORDER BY name"))
        return {}

    def session(self, given: str) -> tuple[str, str] | None:
        """Returns the id and agent of the session that an id or a prefix names."""
        if database := self.store.existing():
            with database.reading() as db:
                return find_session(db, given)
        return None

    def linked(self) -> list[Linked]:
        """Return the usable linked workspaces, without this one's worktrees. Warn of broken links."""
        found = []
        with self._warning_on_error(True):
            for name, path in self.links().items():
                root = Path(os.path.realpath(path))
                if problem := link_problem(path):
                    self.warn_of_link(
                        name, f"{path}: {problem}. Remove it with `palace corridor unlink {name}`."
                    )
                elif workspace_paths(root).database != workspace_paths(self.root).database:
                    with self._lock:
                        if root not in self._linked:
                            file = f"linked-{zlib.crc32(os.fsencode(root)):08x}.db"
                            cache = Cache(self.root, *self.index.folder, file)
                            self._linked[root] = Index(Workspace(root), self._max_wait), cache
                        found.append(Linked(name, *self._linked[root]))
        return found

    def warn_of_link(self, name: str, cause: object) -> None:
        self.warn(f"The link {name} was skipped. {cause}")

    def token(self) -> object:
        try:
            own, personal = self.store.existing(), self.personal.existing()
            changes = own and (id(own), Repository(own).changes())
            return hash(frozenset(self.shared.stamps().items())), changes, personal and personal.token()
        except PalaceError as error:
            return str(error)

    def warn(self, text: str) -> None:
        with self._lock:
            self._warnings.setdefault(text, False)

    def take_notices(self) -> tuple[str, ...]:
        for text in list(self.stale_files.values()):
            self.warn(text)
        with self._lock:
            new = [text for text, given in self._warnings.items() if not given]
            self._warnings = dict.fromkeys(self._warnings, True)
        return (*self.store.take_notices(), *self.personal.take_notices(), *new)

    def close(self) -> None:
        linked = [part for pair in self._linked.values() for part in pair]
        for part in (self.store, self.personal, self.cache, *linked):
            part.close()

    def _clear_drafts(self) -> None:
        """Delete, once, the temporary files that killed writers left."""
        if self._cleared_drafts:
            return
        self._cleared_drafts = True
        folder = self._in_git[1]
        if self.shared.has_drafts or drafts_in(self.root / PALACE, DRAFT) or (folder and drafts_in(folder)):
            with (
                contextlib.suppress(StorageError),
                self.ledger.changing(SHORT_WAIT),  # which clears its own
                self.store.created(SHORT_WAIT).writing(SHORT_WAIT, durable=False),
            ):
                self.shared.clear_drafts()
                if folder:
                    clear_drafts(folder, JOURNAL)

    def _working_tree(self, index: Index, cache: Cache, refresh: bool) -> Tree:
        return Tree(index, Memos(index, cache, FINGERPRINT_VERSION), self._progress, refresh=refresh)

    def _empty_view(self, refresh: bool) -> MemoryView:
        code = self._working_tree(self.index, self.cache, refresh)
        return MemoryView([], SharedListing(None, {}, {}), code)

    @contextlib.contextmanager
    def _warning_on_error(self, lenient: bool) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            if not lenient:
                raise
            self.warn(str(error))

    def _linked_sources(self, linked: Linked, refresh: bool, wait: float) -> list[Source]:
        name, index, cache = linked
        index.workspace.config()  # broken guardrails are better found now than while judging
        code = self._working_tree(index, cache, refresh)
        listing = SharedFolder(code.root, cache).listing(_ledger_of(folder_in_git(code.root)).read())
        own = Source(
            name, Repository(open_foreign(workspace_paths(code.root)), wait), code, frozenset(listing.names)
        )
        return [Source(name, Repository(listing.database, wait), code), own] if listing.database else [own]


def _stale_files(view: MemoryView, entries: Entries, *, checking: bool) -> dict[str, str]:
    """Returns warnings about outdated shared files. Missing code or hashes count only when `checking`."""
    names, notices = view.listing.names, {}
    for id in sorted(entries.unwritten.keys() & names.keys()):
        changes = entries.unwritten[id]
        stored = view.sources[0].repository.get(id) if "content" in changes else None
        if stored and conflicts(stored, changes):
            notices[id] = (
                f"The shared file of {id} conflicts with your edit on another branch: "
                f"{shorten(changes['content'][1], 500)!r}. Choose with `palace learnings edit {id} TEXT`."
            )
        elif changes.keys() - {"anchors"} or (checking and not only_trims(changes)):
            notices[id] = (
                f"The shared file of {id} lacks changes of yours. Run `palace learnings share {id}`."
            )
    for id in sorted(entries.forgotten.keys() & names.keys()):
        notices[id] = (
            f"{id} was forgotten, but {SHARED_FOLDER}/{names[id]} is still here. "
            "Delete that file, or bring it back with `palace learnings import`."
        )
    return notices


def _ledger_of(folder: Path | None) -> Ledger:
    return Ledger(folder / LEDGER if folder else None)


def link_problem(path: str) -> str:
    if not os.path.isdir(path):
        return "the folder is gone"
    if not any(os.path.lexists(os.path.join(path, marker)) for marker in (PALACE, ".git")):
        return "it is not a workspace"
    return ""
