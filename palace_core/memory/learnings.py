"""`Palace.learnings`: finding the learnings that are about code, and keeping them true."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from palace_core.arguments import text, texts
from palace_core.errors import StorageError
from palace_core.learning import Learning
from palace_core.location import Location
from palace_core.memory.recall.by_place import about, relevant
from palace_core.memory.storage.database import SHORT_WAIT
from palace_core.memory.stores import Stores

if TYPE_CHECKING:
    from palace_core.memory.editor import Editor
    from palace_core.memory.reports import LearningCheck, LearningCounts, LearningImport


class Learnings:
    """Wherever an id is asked for, a unique prefix is enough."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def get(self, id: str) -> Learning:
        """Return a learning, even if retired, with how and in which commits its code changed."""
        from palace_core.memory.anchors.history import explained

        return explained(self._stores.view(personal=True, linked=True).find(id).judged())

    def about(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        symbol: str | None = None,
        lines: tuple[int, int] | None = None,
        limit: int | None = 10,
        orphaned: bool = False,
        refresh: bool = True,
    ) -> tuple[Learning, ...]:
        """The learnings anchored in these files, the most specific and trustworthy first.

        `symbol` (a qualified name) or `lines` narrow that to anchors that overlap them, and those on the
        whole file. Without `refresh` this never scans and hardly waits for a lock. Trouble with the
        database becomes a notice, never an error.
        """
        several = [paths] if isinstance(paths, str | os.PathLike) else paths
        locations = [Location(os.fspath(path), symbol, lines) for path in several]
        try:
            view = self._stores.view(lenient=True, refresh=refresh, wait=1.0 if refresh else SHORT_WAIT)
            return about(view, locations, limit, orphaned=orphaned)
        except StorageError as error:
            self._stores.warn(str(error))
            return ()

    def relevant(
        self,
        query: str,
        passages: Sequence[tuple[str, int, int]] = (),
        *,
        limit: int = 5,
        linked: bool = False,
        meaning: bool = False,
    ) -> tuple[Learning, ...]:
        """Return the learnings to show beside search hits, given best first as `(path, first, last)`.

        These are the learnings anchored on those passages, and those that match most of the query. None is
        orphaned or retired. It never scans, and trouble with the database becomes a notice.
        With `meaning`, the model helps to match the query.
        """
        try:
            view = self._stores.view(personal=True, linked=linked, lenient=True, refresh=False, wait=1.0)
            if all(not source.repository.size() for source in view.sources):  # sessions alone make a database
                return ()

            return relevant(view, query, passages, limit, self._stores.model if meaning else None)
        except StorageError as error:
            self._stores.warn(str(error))
            return ()

    def bearing_on(self, prompt: str, *, limit: int = 3) -> tuple[Learning, ...]:
        """Return the few learnings that clearly concern a task's prompt, to show unasked. Usually none.

        It never scans and hardly waits for a lock. Trouble with the database becomes a notice.
        """
        from palace_core.memory.recall.by_prompt import bearing_on

        try:
            view = self._stores.view(personal=True, lenient=True, refresh=False, wait=SHORT_WAIT)
            return bearing_on(view, text("prompt", prompt), limit)
        except StorageError as error:
            self._stores.warn(str(error))
            return ()

    def similar(self, id: str, *, limit: int = 3) -> tuple[Learning, ...]:
        """Return this workspace's other learnings that say nearly the same as the given one."""
        from palace_core.memory.recall.by_text import similar

        view = self._stores.view()
        return similar(view, view.find(id).stored, limit)

    def confirm(self, id: str) -> Learning:
        """Confirm that a learning holds for today's code. Confidence rises once for each code version."""
        return self._editor.confirm(id)

    def confirm_minor(self) -> tuple[Learning, ...]:
        """Confirm every learning whose drift is minor, without raising its confidence."""
        return self._editor.confirm_minor()

    def apply(self, action: str, ids: Sequence[str]) -> tuple[Learning, ...]:
        """Confirm, retire, restore or share several learnings. If any is refused, none is changed."""
        return self._editor.apply(action, texts("ids", ids))

    def edit(
        self,
        id: str,
        content: str | None = None,
        *,
        confidence: float | None = None,
        kind: str | None = None,
        anchors: Sequence[str] | None = None,
    ) -> Learning:
        """Change a learning's given fields. New `content` describes today's code, so it clears a drift.

        `anchors` replace the old ones; an empty sequence leaves it unanchored.
        """
        return self._editor.edit(id, content, confidence, kind, anchors)

    def retire(self, id: str) -> Learning:
        """Hide a learning from recall. `restore` brings it back."""
        return self._editor.set_retired(id, True)

    def restore(self, id: str) -> Learning:
        return self._editor.set_retired(id, False)

    def undo(self) -> Learning | None:
        """Take back the latest confirm, edit, retire or restore made here; None if none is left."""
        return self._editor.undo()

    def forget(self, id: str) -> Learning:
        """Delete a learning for good, with its shared file and journal lines. Return it as it was."""
        return self._editor.forget(id)

    def share(self, id: str) -> Learning:
        """Write a learning to `.palace/learnings/ID.jsonc`, which becomes its source of truth."""
        return self._editor.share(id)

    def verify(self, diff: str | None = None) -> "LearningCheck":
        """Check the shared learnings against the code; with `diff`, only those on that range's files."""
        from palace_core.memory.verification import check_shared

        return check_shared(self._stores, diff)

    def counts(self, *, refresh: bool = True) -> "LearningCounts":
        """Return the number of learnings with each verdict, in total and by room.

        Without `refresh` it never scans, and anchored learnings count as unknown until there is an index.
        """
        from palace_core.memory.counts import count

        return count(self._stores, refresh)

    def export(self) -> str:
        """This workspace's learnings, the shared and the retired included, as JSON."""
        from palace_core.memory.transfer import export

        return export(self._stores)

    def import_from(self, source: str | os.PathLike[str] | bytes) -> "LearningImport":
        """Add the learnings of an export, a shared file or a memory database: all of them, or none.

        `source` is the file's path, or the JSON itself as bytes.
        """
        from palace_core.memory.transfer import import_from

        return import_from(self._stores, source)

    def token(self) -> object:
        """A value to poll: it changes when any process changes a learning or a link. Code is not watched."""
        return self._stores.token()

    @cached_property
    def _editor(self) -> "Editor":
        from palace_core.memory.editor import Editor

        return Editor(self._stores)
