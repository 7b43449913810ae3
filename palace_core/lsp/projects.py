"""Which palace each open file belongs to."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from palace_core import InputError, Palace, PalaceError
from palace_core.files import PALACE
from palace_core.lsp.document import EditorDocument, SavedFile
from palace_core.lsp.lookups import Lookups
from palace_core.paths import real_path, stamp

NO_PROJECT = "This file is in no project. Save it in a git repository, or run `palace init`."
_MAX_WAIT = 2.0  # seconds, after which a scan goes on in the background


class Projects:
    """The palace of each open file. Files outside a git repository or a `.palace/` folder have none."""

    def __init__(self, root: str | None, routes_changed: Callable[[], None]) -> None:
        self._routes_changed = routes_changed
        self._lookups: dict[Palace, Lookups] = {}
        self._only = Palace.open(root).root if root else None
        self._lock = threading.Lock()
        self._palaces: dict[Path, Palace] = {}
        self._places: dict[object, tuple[Palace, str]] = {}
        self._saved: dict[str, tuple[object, SavedFile]] = {}  # by URI, with the state that it was read in

    def palaces(self, workspace: Workspace) -> list[Palace]:
        """Return the palaces of the editor's root folders and of its open files."""
        found = [self._palace(folder) for folder in _folders(workspace)]
        found += [place[0] for uri in open_uris(workspace) if (place := self._place(workspace, uri))]
        return list(dict.fromkeys(filter(None, found)))

    def files(self, workspace: Workspace) -> list[Path]:
        """The paths of the open files that are in a project."""
        places = (self._place(workspace, uri) for uri in open_uris(workspace))
        return [palace.root / path for palace, path in filter(None, places)]

    def document(self, workspace: Workspace, uri: str) -> EditorDocument | None:
        """Return the document for an open file; None if it is untitled, not open, or in no project."""
        opened = workspace.get_text_document(uri)
        place = self._place(workspace, uri) if opened.version is not None else None
        if place is None:
            return None
        palace, path = place
        state = palace, stamp(palace.root / path), state_of(palace)
        known = self._saved.get(uri)
        if known is None or known[0] != state:
            known = self._saved[uri] = state, SavedFile(self._lookups[palace], path)
        return EditorDocument(uri, opened.source, known[1], workspace.position_codec)

    def documents(self, workspace: Workspace) -> list[EditorDocument]:
        """The open files that are in a project."""
        return [document for uri in open_uris(workspace) if (document := self.document(workspace, uri))]

    def of_folder(self, uri: str) -> Palace | None:
        name = to_fs_path(uri) if uri.startswith("file:") else None
        return self._palace(real_path(name)) if name else None

    def holding(self, workspace: Workspace, uri: str) -> Palace:
        """The palace of a file or a folder. Raises `InputError` if it has none."""
        place = self._place(workspace, uri) if uri in open_uris(workspace) else None
        if palace := place[0] if place else self.of_folder(uri):
            return palace
        raise InputError(NO_PROJECT)

    def forget(self, uri: str) -> None:
        self._saved.pop(uri, None)

    def close(self) -> None:
        for palace in list(self._palaces.values()):
            palace.close()

    def _place(self, workspace: Workspace, uri: str) -> tuple[Palace, str] | None:
        """A file's palace and its path there."""
        key = uri, tuple(workspace.folders)
        if key not in self._places and (place := self._find(workspace, uri)):
            self._places[key] = place
        return self._places.get(key)

    def _find(self, workspace: Workspace, uri: str) -> tuple[Palace, str] | None:
        """Return a file's palace and its path there; None if it is outside the editor's folders."""
        name = to_fs_path(uri) if uri.startswith("file:") else None
        if not name:
            return None
        file, folders = real_path(name), _folders(workspace)
        palace = self._palace(file.parent) if not folders or any(map(file.is_relative_to, folders)) else None
        if palace is None or not file.is_relative_to(palace.root):
            return None
        return palace, palace.relative_path(file)

    def _palace(self, folder: Path) -> Palace | None:
        with suppress(PalaceError):
            root = self._only or Palace.discover(folder).root
            if self._only or any(os.path.lexists(root / mark) for mark in (".git", PALACE)):
                with self._lock:
                    if root not in self._palaces:
                        palace = self._palaces[root] = Palace.open(root, max_wait=_MAX_WAIT)
                        self._lookups[palace] = Lookups(palace, self._routes_changed)
                        palace.link_in_background()
                    return self._palaces[root]
        return None


def open_uris(workspace: Workspace) -> list[str]:
    """Return the URIs of the open documents, spelt as the editor sent them."""
    return [document.uri for document in list(workspace.text_documents.values())]


def state_of(palace: Palace) -> tuple[int, object]:
    """Return two values, which change when any process changes the index or a learning."""
    try:
        return palace.revision(), palace.learnings.token()
    except PalaceError as error:
        return 0, str(error)


def _folders(workspace: Workspace) -> list[Path]:
    uris = [folder.uri for folder in list(workspace.folders.values())] or [workspace.root_uri or ""]
    names = (to_fs_path(uri) for uri in uris if uri.startswith("file:"))
    return [real_path(name) for name in names if name]
