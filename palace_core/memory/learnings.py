"""`Palace.learnings`: finding the learnings that bear on code, and keeping them true."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from palace_core.errors import StorageError
from palace_core.memory.storage.database import HURRIED
from palace_core.memory.storage.library import Library

if TYPE_CHECKING:
    from palace_core.memory.records import Learning
    from palace_core.memory.reports import LearningCheck, LearningCounts, LearningImport
    from palace_core.memory.revising import Reviser


class Learnings:
    """Wherever an id is asked for, a unique prefix is enough."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def get(self, id: str) -> "Learning":
        """One learning, even if retired. Its anchors carry the diffs of their code."""
        return self._library.view(personal=True, linked=True).find(id).judged().learning()

    def about(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        symbol: str | None = None,
        lines: tuple[int, int] | None = None,
        limit: int | None = 10,
        orphaned: bool = False,
        refresh: bool = True,
    ) -> tuple["Learning", ...]:
        """The learnings anchored in these files, the most specific and trustworthy first.

        `symbol` (a qualified name) or `lines` narrow that to anchors that overlap them, and those on the
        whole file. Without `refresh` this never scans and hardly waits for a lock. Trouble with the
        database becomes a notice, never an error.
        """
        from palace_core.memory.recall.by_place import Spot, about

        several = [paths] if isinstance(paths, str | os.PathLike) else paths
        spots = [Spot(os.fspath(path), symbol, lines) for path in several]
        try:
            view = self._library.view(lenient=True, refresh=refresh, wait=1.0 if refresh else HURRIED)
            return about(view, spots, limit, orphaned=orphaned)
        except StorageError as error:
            self._library.warn(str(error))
            return ()

    def relevant(
        self,
        query: str,
        passages: Sequence[tuple[str, int, int]] = (),
        *,
        limit: int = 5,
        linked: bool = False,
    ) -> tuple["Learning", ...]:
        """What to show beside a search's hits, given best first as `(path, line_start, line_end)`.

        These are the learnings anchored on those passages, and those that match most of the query. None is
        orphaned or retired. It never scans, and trouble with the database becomes a notice.
        """
        try:
            view = self._library.view(personal=True, linked=linked, lenient=True, refresh=False, wait=1.0)
            if all(source.shelf.is_empty() for source in view.sources):  # sessions alone make a database
                return ()

            from palace_core.memory.recall.by_place import relevant

            return relevant(view, query, passages, limit)
        except StorageError as error:
            self._library.warn(str(error))
            return ()

    def similar(self, id: str, *, limit: int = 3) -> tuple["Learning", ...]:
        """Other learnings here that say nearly the same as this one."""
        from palace_core.memory.recall.by_text import similar

        view = self._library.view()
        return similar(view, view.find(id).entry, limit)

    def confirm(self, id: str) -> "Learning":
        """Say that it holds for today's code. Confidence rises, once for each version of that code."""
        return self._reviser.confirm(id)

    def edit(
        self,
        id: str,
        content: str | None = None,
        *,
        confidence: float | None = None,
        kind: str | None = None,
        anchors: Sequence[str] | None = None,
    ) -> "Learning":
        """Change what is given. New `content` is taken to describe today's code, so it clears a drift.

        `anchors` replace the old ones; an empty sequence leaves it unanchored.
        """
        return self._reviser.edit(id, content, confidence, kind, anchors)

    def retire(self, id: str) -> "Learning":
        """Hide it. `restore` brings it back."""
        return self._reviser.set_retired(id, True)

    def restore(self, id: str) -> "Learning":
        return self._reviser.set_retired(id, False)

    def undo(self) -> "Learning | None":
        """Take back the latest confirm, edit, retire or restore made here; None if none is left."""
        return self._reviser.undo()

    def forget(self, id: str) -> "Learning":
        """Delete it for good, with its shared file and its lines in the journal. Returns it as it was."""
        return self._reviser.forget(id)

    def share(self, id: str) -> "Learning":
        """Write it to `.palace/learnings/ID.jsonc`, which is from then on the truth about it."""
        return self._reviser.share(id)

    def verify(self, diff: str | None = None) -> "LearningCheck":
        """Check the shared learnings against the code; with a range of commits, those on its files."""
        from palace_core.memory.auditing import check_shared

        return check_shared(self._library, diff)

    def counts(self, *, refresh: bool = True) -> "LearningCounts":
        """How many there are of each verdict, in all and by room.

        Without `refresh` it never scans, and anchored learnings count as unknown until there is an index.
        """
        from palace_core.memory.counting import count

        return count(self._library, refresh)

    def export(self) -> str:
        """This workspace's learnings, the shared and the retired included, as JSON."""
        from palace_core.memory.storage.transfer import export

        return export(self._library)

    def import_from(self, source: str | os.PathLike[str] | bytes) -> "LearningImport":
        """Add the learnings of an export, a shared file or a memory database: all of them, or none.

        `source` is the file's path, or the JSON itself as bytes.
        """
        from palace_core.memory.storage.transfer import import_from

        return import_from(self._library, source)

    def token(self) -> object:
        """A value to poll: it changes when any process changes a learning or a link. Code is not watched."""
        return self._library.token()

    @cached_property
    def _reviser(self) -> "Reviser":
        from palace_core.memory.revising import Reviser

        return Reviser(self._library)
