"""`Palace.corridors`: the personal store, and read-only links to other workspaces."""

import os
import re
import shlex
from typing import TYPE_CHECKING

from palace_core.errors import InputError, NotFoundError
from palace_core.memory import stamps
from palace_core.memory.recall.by_text import Filters, recall
from palace_core.memory.reports import Link
from palace_core.memory.storage import tables
from palace_core.memory.storage.library import OWN_ORIGINS, Library, link_problem
from palace_core.text import did_you_mean, storable

if TYPE_CHECKING:
    from palace_core.memory.records import Learning


class Corridors:
    """Links are the user's: they live in the personal store, and apply in every workspace."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def list(self) -> tuple[Link, ...]:
        """The links, then the neighbours that `palace.jsonc` names and that are not linked."""
        linked = self._library.links()
        links = [Link(name, path, problem=link_problem(path)) for name, path in linked.items()]
        for name, local, url in self._library.workspace.config().neighbors:
            if name not in linked:
                folder = os.path.normpath(self._library.root / local)
                command = shlex.join(["palace", "corridor", "link", name, folder]) if local else ""
                links.append(Link(name, local or url, linked=False, command=command))
        return tuple(links)

    def link(self, name: str, path: str | os.PathLike[str]) -> Link:
        """Let recall, and searches that ask for it, read the workspace at `path`."""
        if not re.fullmatch(r"\w[\w.-]{0,63}", name) or name in OWN_ORIGINS:
            raise InputError(
                f"A link cannot be named {name!r}. Use letters, digits, dots and dashes, "
                f"and none of {', '.join(OWN_ORIGINS)}."
            )
        folder = os.path.expanduser(path)
        if not os.path.isdir(folder):
            raise NotFoundError(f"There is no folder {os.fspath(path)!r}. Give another project's folder.")
        folder = os.path.realpath(folder)
        if folder == str(self._library.root):
            raise InputError(f"{folder} is this workspace. Give another project's folder.")
        if storable(folder) != folder:
            raise InputError(f"{folder} has a name that is not valid text. Rename it.")
        if problem := link_problem(folder):
            raise InputError(f"Cannot link {folder}: {problem}. Run `palace scan` there first.")
        with self._library.personal.changing() as db:
            db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", (name, folder, stamps.today()))
            taken = db.execute("SELECT path FROM links WHERE name = ?", (name,)).get
            if taken != folder:
                raise InputError(f"{name} already links to {taken}. Unlink it first, or use another name.")
        return Link(name, folder)

    def unlink(self, name: str) -> Link:
        """Remove a link. The workspace itself is left alone."""
        linked = self._library.links()
        if name not in linked:
            hint = did_you_mean(name, linked) or " See `palace corridor list`."
            raise NotFoundError(f"There is no link named {name!r}.{hint}")
        with self._library.personal.changing() as db:
            db.execute("DELETE FROM links WHERE name = ?", (name,))
        return Link(name, linked[name], linked=False)

    def personal(self, query: str = "", *, limit: int | None = None) -> tuple["Learning", ...]:
        """The learnings in the personal store."""
        return recall(self._library.view(own=False, personal=True), query, Filters(), limit)

    def promote(self, id: str) -> "Learning":
        """Copy a learning to the personal store, where every project recalls it. Its anchors stay behind."""
        found = self._library.view(personal=True, linked=True).find(id)
        if found.source.origin == "personal":
            return found.judged().learning()
        own = found.source.origin in OWN_ORIGINS
        project = self._library.workspace.config().name if own else found.source.origin
        entry = found.entry._replace(
            anchors=(), scope="palace", scope_path="", session=None, project=storable(project), retired=False
        )
        with self._library.personal.changing() as db:
            entry = entry._replace(id=tables.id_saying(db, entry.content) or entry.id)
            tables.put(db, entry)
        return self._library.view(own=False, personal=True).find(entry.id).judged().learning()

    def search(self, query: str, *, limit: int | None = 10) -> tuple["Learning", ...]:
        """Like `recall`, in the personal store and the linked workspaces only."""
        return recall(self._library.view(own=False, personal=True, linked=True), query, Filters(), limit)
