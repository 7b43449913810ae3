"""Changing a learning, wherever it is kept."""

import contextlib
from collections import deque
from collections.abc import Callable, Sequence

from palace_core.errors import InputError, StorageError
from palace_core.memory import stamps
from palace_core.memory.anchors.resolving import capture, resolve_all
from palace_core.memory.entries import (
    MAX_ANCHORS,
    Entry,
    Version,
    Versions,
    checked_choice,
    checked_confidence,
    checked_content,
)
from palace_core.memory.judged import Judged
from palace_core.memory.records import KINDS, Learning
from palace_core.memory.storage import tables
from palace_core.memory.storage.library import OWN_ORIGINS, Library
from palace_core.memory.storage.store import Store
from palace_core.memory.storage.traces import FOLDER
from palace_core.memory.views import Found, View
from palace_core.sessions import tables as session_tables

_STEP = 0.25  # of the way to certainty, for each confirmation
_UNDOS = 100
_TRIES = 20


class _Overtaken(Exception):
    """Another process changed the learning while its new state was being worked out."""


class Reviser:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._history: deque[tuple[Entry, Entry]] = deque(maxlen=_UNDOS)

    def confirm(self, id: str) -> Learning:
        def change(found: Found, _: View) -> Entry:
            judged, entry = found.judged(), found.entry
            if judged.verdict == "orphaned":
                raise InputError(
                    f"The code of {entry.id} is gone, so there is nothing to confirm. "
                    f"Retire it, or anchor it anew with `palace learnings edit {entry.id} --at ANCHOR`."
                )
            for finding in judged.findings:
                if finding.verdict == "unknown":
                    raise InputError(f"Cannot confirm {entry.id} against {finding.path}: {finding.reason}.")
            if judged.verdict == "drifted" or not entry.confirmed:
                raised = round(entry.confidence + (1 - entry.confidence) * _STEP, 3)
                entry = entry._replace(confidence=max(raised, entry.confidence))
            return entry._replace(anchors=_as_of_today(judged), confirmed=True, unreviewed=False)

        return self._revise(id, change)

    def edit(
        self,
        id: str,
        content: str | None,
        confidence: float | None,
        kind: str | None,
        anchors: Sequence[str] | None,
    ) -> Learning:
        if content is None and confidence is None and kind is None and anchors is None:
            raise InputError("There is nothing to change. Give new text, a confidence, a kind or anchors.")

        def change(found: Found, view: View) -> Entry:
            entry = found.entry
            if confidence is not None:
                entry = entry._replace(confidence=checked_confidence(confidence))
            if kind is not None:
                entry = entry._replace(kind=checked_choice("kind", kind, KINDS))
            if content is not None and (text := checked_content(content)) != entry.content:
                peers = [source for source in view.sources if source.code is found.source.code]
                twin = view._replace(sources=peers).saying(text)
                if twin and twin.entry.id != entry.id:
                    raise InputError(f"Learning {twin.entry.id} says that already. Retire this one instead.")
                judged = found.judged()
                kept = entry.anchors if judged.verdict == "orphaned" else _as_of_today(judged)
                entry = entry._replace(content=text, anchors=kept, unreviewed=False)
            if anchors is not None:
                if anchors and found.source.code is None:
                    raise InputError("A personal learning belongs to no project, so it cannot have anchors.")
                versions = resolve_all(view.code, anchors)
                entry = entry._replace(
                    anchors=tuple(_continuing(entry.anchors, version) for version in versions)
                )
                if entry.scope == "file" and all(version.path != entry.scope_path for version in versions):
                    entry = entry._replace(scope="palace", scope_path="")
            return entry

        return self._revise(id, change)

    def add_anchors(self, id: str, versions: list[Version]) -> Learning:
        """For a learning that was said again, which confirms none of the anchors that it has."""

        def change(found: Found, _: View) -> Entry:
            findings = found.judged().findings if versions else []
            known = {
                (one.path, one.symbol, one.lines[0] if one.lines and not one.symbol else None)
                for one in findings
            }
            new = [
                (version,)
                for version in versions
                if (version.path, version.symbol, version.line) not in known
            ]
            if len(found.entry.anchors) + len(new) > MAX_ANCHORS:
                raise InputError(f"Learning {id} says this already and has {MAX_ANCHORS} anchors. Reword it.")
            gone = new and all(finding.verdict == "orphaned" for finding in findings)
            return found.entry._replace(anchors=(*(() if gone else found.entry.anchors), *new))

        return self._revise(id, change, repeated=True)

    def set_retired(self, id: str, retired: bool) -> Learning:
        return self._revise(id, lambda found, _: found.entry._replace(retired=retired))

    def undo(self) -> Learning | None:
        try:
            before, after = self._history.pop()
        except IndexError:
            return None

        def change(found: Found, _: View) -> Entry:
            if _essence(found.entry) != _essence(after):
                raise InputError(
                    f"Learning {after.id} has changed since, so that cannot be undone. Edit it instead."
                )
            return before

        try:
            return self._revise(after.id, change, undoable=False)
        except StorageError:
            self._history.append((before, after))
            raise

    def share(self, id: str) -> Learning:
        view, found = self._writable(id)
        if found.source.origin == "personal":
            raise InputError(f"{found.entry.id} is in your personal store. To share it, learn it here first.")
        if found.source.origin == "local":
            self._library.shared.write(f"{found.entry.id}.jsonc", found.entry)
            if self._library.shared.is_ignored(f"{found.entry.id}.jsonc"):
                self._library.warn(f"Git ignores {FOLDER}, so nobody else gets this yet. Change .gitignore.")
        return Judged(found.entry, "shared", view.code).learning()

    def forget(self, id: str) -> Learning:
        view, found = self._writable(id)
        learning, identifier = found.judged().learning(), found.entry.id
        if found.source.origin != "shared" or _has_copy(view, "local", identifier):
            with self._store(found).changing() as db:
                tables.forget(db, identifier)
                tables.purge_terms(db)
                session_tables.unlog_learning(db, identifier)
        if found.source.origin == "shared":
            self._library.shared.delete(view.listing.names[identifier])
        if found.source.origin != "personal" and _has_copy(view, "personal", identifier):
            self._library.warn(
                f"Your personal store has a copy. Forget {identifier} again to delete that too."
            )
        return learning

    def _revise(
        self,
        id: str,
        change: Callable[[Found, View], Entry],
        *,
        undoable: bool = True,
        repeated: bool = False,
    ) -> Learning:
        # Judging can take a scan, so it is done without the lock, and done again if it came too late.
        for _ in range(_TRIES):
            view, found = self._writable(id)
            entry = change(found, view)
            with contextlib.suppress(_Overtaken):
                if entry != found.entry:
                    entry = entry._replace(updated_at=stamps.today())
                    self._save(view, found, entry)
                    if undoable:
                        self._history.append((found.entry, entry))
                return found._replace(entry=entry).judged().learning(repeated=repeated)
        raise StorageError(f"Other processes keep changing learning {id}. Try again.")

    def _save(self, view: View, found: Found, entry: Entry) -> None:
        if found.source.origin != "shared":
            with self._store(found).changing() as db:
                if tables.get(db, entry.id) != found.entry:
                    raise _Overtaken
                tables.put(db, entry)
            return
        # The transaction also keeps two processes from rewriting the file at once.
        with self._library.store.changing() as db:
            if self._library.shared_view().find(entry.id).entry != found.entry:
                raise _Overtaken
            # The author's copy follows the file, which `git clean` may remove before it is committed.
            if own := tables.get(db, entry.id):
                tables.put(db, entry._replace(session=own.session))
            self._library.shared.write(view.listing.names[entry.id], entry)

    def _writable(self, id: str) -> tuple[View, Found]:
        view = self._library.view(personal=True, linked=True)
        found = view.find(id)
        if found.source.origin not in OWN_ORIGINS:
            raise InputError(
                f"{found.entry.id} belongs to the linked workspace {found.source.origin}, "
                "which is only read. Change it there."
            )
        if found.source.origin == "local" and (
            problem := view.listing.problems.get(f"{found.entry.id}.jsonc")
        ):
            raise InputError(f"The shared file of {found.entry.id} must be repaired first. {problem}")
        return view, found

    def _store(self, found: Found) -> Store:
        return self._library.personal if found.source.origin == "personal" else self._library.store


def _as_of_today(judged: Judged) -> tuple[Versions, ...]:
    """The anchors with today's code among their versions, and without those whose code is gone."""
    anchors = []
    for finding, versions in zip(judged.findings, judged.entry.anchors, strict=False):
        stale = finding.verdict == "drifted" or finding.followed
        if stale and judged.code and (file := judged.code.file(finding.path)):
            today = capture(judged.code, file, finding.symbol, finding.lines)
            versions = (*(version for version in versions if version.text), today)
        if finding.verdict != "orphaned":
            anchors.append(versions)
    return tuple(anchors)


def _continuing(anchors: tuple[Versions, ...], today: Version) -> Versions:
    """Anchoring to the same symbol again keeps the versions that other branches have."""
    for versions in anchors:
        if today.symbol and versions[-1].place == today.place:
            return versions if any(version.text == today.text for version in versions) else (*versions, today)
    return (today,)


def _has_copy(view: View, origin: str, identifier: str) -> bool:
    return any(source.origin == origin and source.shelf.entry(identifier) for source in view.sources)


def _essence(entry: Entry) -> Entry:
    """Without what a shared file leaves out."""
    return entry._replace(updated_at="", session=None)
