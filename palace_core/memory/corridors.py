"""`Palace.corridors`: the personal store, and read-only links to other workspaces."""

import os
import re
import shlex

from palace_core import clock
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.learning import Learning
from palace_core.memory.recall.by_text import RecallFilters, recall
from palace_core.memory.reports import Link
from palace_core.memory.storage import writes
from palace_core.memory.storage.repository import Repository
from palace_core.memory.stores import OWN_ORIGINS, Linked, Stores, link_problem
from palace_core.record import replace
from palace_core.search.engine import Engine, Filters
from palace_core.search.meaning.model import Model
from palace_core.search.records import SearchResult
from palace_core.text import did_you_mean, storable


class Corridors:
    """Links are the user's: they live in the personal store, and apply in every workspace."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def list(self) -> tuple[Link, ...]:
        """Return the linked workspaces, then the neighbours in `palace.jsonc` that are not linked yet."""
        linked = self._stores.links()
        links = [Link(name, path, problem=link_problem(path)) for name, path in linked.items()]
        for name, local, url in self._stores.workspace.config().neighbors:
            if name not in linked:
                folder = os.path.normpath(self._stores.root / local)
                command = shlex.join(["palace", "corridor", "link", name, folder]) if local else ""
                links.append(Link(name, local or url, linked=False, command=command))
        return tuple(links)

    def link(self, name: str, path: str | os.PathLike[str]) -> Link:
        """Link the workspace at `path` under a name, so that recall and linked searches can read it."""
        if not re.fullmatch(r"\w[\w.-]{0,63}", name) or name in OWN_ORIGINS:
            raise InputError(
                f"A link cannot be named {name!r}. Use letters, digits, dots and dashes, "
                f"and none of {', '.join(OWN_ORIGINS)}."
            )
        folder = os.path.expanduser(path)
        if not os.path.isdir(folder):
            raise NotFoundError(f"There is no folder {os.fspath(path)!r}. Give another project's folder.")
        folder = os.path.realpath(folder)
        if folder == str(self._stores.root):
            raise InputError(f"{folder} is this workspace. Give another project's folder.")
        if storable(folder) != folder:
            raise InputError(f"{folder} has a name that is not valid text. Rename it.")
        if problem := link_problem(folder):
            raise InputError(f"Cannot link {folder}: {problem}. Run `palace scan` there first.")
        with self._stores.personal.changing() as db:
            db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", (name, folder, clock.timestamp()))
            taken = db.execute("SELECT path FROM links WHERE name = ?", (name,)).get
            if taken != folder:
                raise InputError(f"{name} already links to {taken}. Unlink it first, or use another name.")
        return Link(name, folder)

    def unlink(self, name: str) -> Link:
        """Remove a link. The workspace itself is left alone."""
        linked = self._stores.links()
        if name not in linked:
            hint = did_you_mean(name, linked) or " See `palace corridor list`."
            raise NotFoundError(f"There is no link named {name!r}.{hint}")
        with self._stores.personal.changing() as db:
            db.execute("DELETE FROM links WHERE name = ?", (name,))
        return Link(name, linked[name], linked=False)

    def personal(self, query: str = "", *, limit: int | None = None) -> tuple[Learning, ...]:
        """The learnings in the personal store."""
        return recall(
            self._stores.view(own=False, personal=True), query, RecallFilters(), limit, self._stores.model
        )

    def promote(self, id: str) -> Learning:
        """Copy a learning to the personal store, where every project recalls it. Its anchors stay behind."""
        found = self._stores.view(personal=True, linked=True).find(id)
        if found.source.origin == "personal":
            return found.judged().learning()
        own = found.source.origin in OWN_ORIGINS
        project = self._stores.workspace.config().name if own else found.source.origin
        stored = found.stored._replace(
            anchors=(), scope="palace", scope_path="", session=None, project=storable(project), retired=False
        )
        with self._stores.personal.changing() as db:
            stored = stored._replace(id=next(iter(Repository(db).ids_saying(stored.content)), stored.id))
            writes.put(db, stored)
        return self._stores.view(own=False, personal=True).find(stored.id).judged().learning()

    def search(self, query: str, *, limit: int | None = 10) -> tuple[Learning, ...]:
        """Like `recall`, in the personal store and the linked workspaces only."""
        view = self._stores.view(own=False, personal=True, linked=True)
        return recall(view, query, RecallFilters(), limit, self._stores.model)


def with_linked(
    stores: Stores, own: SearchResult, filters: Filters, limit: int, refresh: bool
) -> SearchResult:
    """Run the same search in the linked workspaces, and return `own` merged with their hits."""
    results = [own]
    for linked in stores.linked():
        try:
            results.append(
                _search(linked, own, filters, limit, refresh, stores.model if own.meaning else None)
            )
        except NotFoundError:
            pass  # it has no such room
        except PalaceError as error:
            stores.warn_of_link(linked.name, error)
    # Scores are scaled to each workspace's best hit, so a weak answer's would pass for good ones.
    found = [(result.weak, hit) for result in results for hit in result.hits]
    hits = [hit for _, hit in sorted(found, key=lambda pair: (pair[0], -pair[1].score))]
    unmatched = tuple(word for word in own.unmatched if all(word in result.unmatched for result in results))
    return replace(
        own,
        hits=tuple(replace(hit, rank=rank) for rank, hit in enumerate(hits[:limit], 1)),
        more=len(hits) > limit or any(result.more for result in results),
        weak=all(weak for weak, _ in found) if found else own.weak,
        unmatched=unmatched,
        suggestions=tuple(pair for pair in own.suggestions if pair[0] in unmatched),
    )


def _search(
    linked: Linked, own: SearchResult, filters: Filters, limit: int, refresh: bool, model: Model | None
) -> SearchResult:
    engine = Engine(linked.code_index.workspace)
    result, state = linked.code_index.answer(
        lambda reader: engine.search(
            reader,
            own.query,
            filters,
            limit,
            exact=own.exact,
            regex=own.regex,
            ignore_case=own.ignore_case,
            model=model,
        ),
        lambda found: [hit.path for hit in found.hits],
        refresh,
    )
    if not state.complete:
        raise PalaceError("Its index is not complete. Run `palace scan` there.")
    hits = (replace(hit, origin=linked.name, room=f"{linked.name}:{hit.room}") for hit in result.hits)
    return replace(result, hits=tuple(hits))
