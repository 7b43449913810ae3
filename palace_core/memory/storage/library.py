"""Everywhere that learnings are kept."""

import contextlib
import os
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import PalaceError, StorageError
from palace_core.files import PALACE
from palace_core.index.service import Index, Progress
from palace_core.memory.entries import checked_choice
from palace_core.memory.storage.cache import Cache
from palace_core.memory.storage.database import PATIENT, Database
from palace_core.memory.storage.paths import personal_places, workspace_places
from palace_core.memory.storage.repository import Shelf
from palace_core.memory.storage.schema import get_meta
from palace_core.memory.storage.shared_files import Listing, SharedFolder
from palace_core.memory.storage.store import Store
from palace_core.memory.views import Source, View
from palace_core.workspace.root import Workspace

OWN_ORIGINS = ("local", "shared", "personal")


class Linked(NamedTuple):
    """Another workspace. Its index is kept fresh like any other; its memory is only read."""

    name: str
    code_index: Index
    cache: Cache


class Library:
    def __init__(
        self, workspace: Workspace, index: Index, max_wait: float | None, progress: Progress | None
    ) -> None:
        self.workspace = workspace
        self.root = workspace.root
        self.index = index
        self._max_wait = max_wait
        self._progress = progress
        self.store = Store(lambda: workspace_places(self.root), self.warn)
        self.personal = Store(personal_places, self.warn)
        self._cache = Cache(self.root, "learnings.db")
        self.shared = SharedFolder(self.root, self._cache)
        self.user_name: str | None = None
        self._lock = threading.Lock()
        self._warnings: dict[str, bool] = {}  # whether each has been handed out
        self._linked: dict[Path, tuple[Index, Cache]] = {}

    def view(
        self,
        *,
        own: bool = True,
        personal: bool = False,
        linked: bool = False,
        lenient: bool = False,
        refresh: bool = True,
        wait: float = PATIENT,
    ) -> View:
        """Only the main database's trouble is an error, and with `lenient` not even that."""
        view = self.shared_view(refresh=refresh, wait=wait) if own else self._empty_view(refresh)
        if own:
            with self._excusing(lenient):
                if database := self.store.existing(wait):
                    overridden = frozenset(view.listing.names)
                    view.sources.append(Source("local", Shelf(database, wait), view.code, overridden))
        if personal:
            with self._excusing(own):
                if database := self.personal.existing(wait):
                    view.sources.append(Source("personal", Shelf(database, wait), None))
        for other in self.linked() if linked else ():
            try:
                view.sources.extend(self._linked_sources(other, refresh, wait))
            except PalaceError as error:
                self.warn_of_link(other.name, error)
        return view

    def shared_view(self, *, refresh: bool = True, wait: float = PATIENT, quiet: bool = False) -> View:
        view = self._empty_view(refresh)._replace(listing=self.shared.listing())
        for problem in () if quiet else view.listing.problems.values():
            self.warn(problem)
        if view.listing.database:
            view.sources.append(Source("shared", Shelf(view.listing.database, wait), view.code))
        return view

    def links(self) -> dict[str, str]:
        if database := self.personal.existing():
            with database.reading() as db:
                return dict(db.execute("SELECT name, path FROM links ORDER BY name"))
        return {}

    def check_origin(self, origin: str) -> None:
        if origin not in OWN_ORIGINS:
            checked_choice("origin", origin, (*OWN_ORIGINS, *self.links()))

    def linked(self) -> list[Linked]:
        """The links that can be followed. This workspace and its other worktrees are not among them."""
        found = []
        with self._excusing(True):
            for name, path in self.links().items():
                root = Path(os.path.realpath(path))
                if problem := link_problem(path):
                    self.warn_of_link(
                        name, f"{path}: {problem}. Remove it with `palace corridor unlink {name}`."
                    )
                elif workspace_places(root).database != workspace_places(self.root).database:
                    with self._lock:
                        if root not in self._linked:
                            cache = Cache(self.root, f"linked-{zlib.crc32(os.fsencode(root)):08x}.db")
                            self._linked[root] = Index(Workspace(root), self._max_wait), cache
                        found.append(Linked(name, *self._linked[root]))
        return found

    def warn_of_link(self, name: str, cause: object) -> None:
        self.warn(f"The link {name} was skipped. {cause}")

    def token(self) -> object:
        try:
            shared = hash(frozenset(self.shared.stamps().items()))
            personal = self.personal.existing()
            return shared, _changes(self.store.existing()), personal and personal.token()
        except PalaceError as error:
            return str(error)

    def warn(self, text: str) -> None:
        with self._lock:
            self._warnings.setdefault(text, False)

    def take_notices(self) -> tuple[str, ...]:
        with self._lock:
            new = [text for text, given in self._warnings.items() if not given]
            self._warnings = dict.fromkeys(self._warnings, True)
        return (*self.store.take_notices(), *self.personal.take_notices(), *new)

    def close(self) -> None:
        for part in (
            self.store,
            self.personal,
            self._cache,
            *(part for pair in self._linked.values() for part in pair),
        ):
            part.close()

    def _empty_view(self, refresh: bool) -> View:
        from palace_core.memory.anchors.code import Code

        return View([], Listing(None, {}, {}), Code(self.index, self._cache, self._progress, refresh=refresh))

    @contextlib.contextmanager
    def _excusing(self, excuse: bool) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            if not excuse:
                raise
            self.warn(str(error))

    def _linked_sources(self, linked: Linked, refresh: bool, wait: float) -> list[Source]:
        from palace_core.memory.anchors.code import Code
        from palace_core.memory.storage.upgrading import open_foreign

        name, index, cache = linked
        index.workspace.config()  # broken guardrails are better found now than while judging
        code = Code(index, cache, self._progress, refresh=refresh)
        listing = SharedFolder(code.root, cache).listing()
        own = Source(
            name, Shelf(open_foreign(workspace_places(code.root)), wait), code, frozenset(listing.names)
        )
        return [Source(name, Shelf(listing.database, wait), code), own] if listing.database else [own]


def link_problem(path: str) -> str:
    if not os.path.isdir(path):
        return "the folder is gone"
    if not any(os.path.lexists(os.path.join(path, marker)) for marker in (PALACE, ".git")):
        return "it is not a workspace"
    return ""


def _changes(database: Database | None) -> object:
    if database is None:
        return None
    with database.reading() as db:
        return id(database), get_meta(db, "changes")
