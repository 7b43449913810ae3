"""Changing a learning, wherever it is kept."""

import contextlib
from collections import deque
from collections.abc import Callable, Sequence

from palace_core import clock
from palace_core.arguments import choice
from palace_core.changes.trees import Tree
from palace_core.errors import InputError, StorageError
from palace_core.learning import KINDS, Learning
from palace_core.memory import persistence
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.anchors.places import capture, capture_folder, capture_lines, resolve_all
from palace_core.memory.anchors.verdicts import Finding, judge
from palace_core.memory.storage.documents import (
    MAX_ANCHORS,
    StoredLearning,
    Version,
    Versions,
    checked_confidence,
    checked_content,
)
from palace_core.memory.stores import OWN_ORIGINS, FoundLearning, MemoryView, Stores
from palace_core.secrets import MASK

_STEP = 0.25  # of the way to certainty, for each confirmation
_UNDOS = 100
_TRIES = 20


class Editor:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._history: deque[tuple[StoredLearning, StoredLearning]] = deque(maxlen=_UNDOS)

    def confirm(self, id: str, code: Tree | None = None) -> Learning:
        def change(found: FoundLearning, _: MemoryView) -> StoredLearning:
            judged, stored = _confirmable(found), found.stored
            if judged.verdict == "drifted" or not stored.confirmed:
                raised = round(stored.confidence + (1 - stored.confidence) * _STEP, 3)
                stored = stored._replace(confidence=max(raised, stored.confidence))
            return stored._replace(anchors=_as_of_today(judged), confirmed=True, unreviewed=False)

        return self._revise(id, change, code=code)

    def confirm_minor(self) -> tuple[Learning, ...]:
        def change(found: FoundLearning, _: MemoryView) -> StoredLearning:
            # Another process may have changed it since it was listed.
            return (
                found.stored._replace(anchors=_as_of_today(found.judged()))
                if _is_minor(found)
                else found.stored
            )

        view = self._stores.view()
        ids = [found.stored.id for found in view.everything() if _is_minor(found)]
        return tuple(self._revise(id, change, code=view.code) for id in ids)

    def apply(self, action: str, ids: Sequence[str]) -> tuple[Learning, ...]:
        action = choice("action", action, ("confirm", "retire", "restore", "share"))
        code = self._stores.view().code
        chosen = {found.stored.id: found for _, found in (self._writable(id, code) for id in ids)}
        if action == "confirm":
            for found in chosen.values():
                _confirmable(found)
            return tuple(self.confirm(id, code) for id in chosen)
        if action == "share":
            for found in chosen.values():
                _check_shareable(found)
            return tuple(self.share(id, code) for id in chosen)
        return tuple(self.set_retired(id, action == "retire", code) for id in chosen)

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

        def change(found: FoundLearning, view: MemoryView) -> StoredLearning:
            stored = found.stored
            if confidence is not None:
                stored = stored._replace(confidence=checked_confidence(confidence))
            if kind is not None:
                stored = stored._replace(kind=choice("kind", kind, KINDS))
            if content is not None and (text := checked_content(content)) != stored.content:
                peers = [source for source in view.sources if source.code is found.source.code]
                twin = view._replace(sources=peers).saying(text)
                if twin and twin.stored.id != stored.id:
                    raise InputError(f"Learning {twin.stored.id} says that already. Retire this one instead.")
                judged = found.judged()
                kept = stored.anchors if judged.verdict == "orphaned" else _as_of_today(judged)
                stored = stored._replace(content=text, anchors=kept, unreviewed=False)
            if anchors is not None:
                if anchors and found.source.code is None:
                    raise InputError("A personal learning belongs to no project, so it cannot have anchors.")
                versions = resolve_all(view.code, anchors)
                stored = stored._replace(
                    anchors=tuple(_continuing(view.code, stored.anchors, version) for version in versions)
                )
                if stored.scope == "file" and all(version.path != stored.scope_path for version in versions):
                    stored = stored._replace(scope="palace", scope_path="")
            return stored

        edited = self._revise(id, change)
        if content is not None and edited.origin == "shared":
            persistence.settle_conflict(self._stores, edited.id)
        return edited

    def add_anchors(self, id: str, versions: list[Version]) -> Learning:
        """Add anchors to an existing learning that was learned again, without confirming its old anchors."""

        def change(found: FoundLearning, _: MemoryView) -> StoredLearning:
            findings = found.judged().findings if versions else []
            known = {
                (finding.path, finding.symbol, None if finding.symbol else finding.lines)
                for finding in findings
            }
            new = [
                (version,)
                for version in versions
                if (version.path, version.symbol, version.lines) not in known
            ]
            if len(found.stored.anchors) + len(new) > MAX_ANCHORS:
                raise InputError(f"Learning {id} says this already and has {MAX_ANCHORS} anchors. Reword it.")
            gone = new and all(finding.verdict == "orphaned" for finding in findings)
            return found.stored._replace(anchors=(*(() if gone else found.stored.anchors), *new))

        return self._revise(id, change, repeated=True)

    def set_retired(self, id: str, retired: bool, code: Tree | None = None) -> Learning:
        return self._revise(id, lambda found, _: found.stored._replace(retired=retired), code=code)

    def undo(self) -> Learning | None:
        try:
            before, after = self._history.pop()
        except IndexError:
            return None

        def change(found: FoundLearning, _: MemoryView) -> StoredLearning:
            if _shared_fields(found.stored) != _shared_fields(after):
                raise InputError(
                    f"Learning {after.id} has changed since, so that cannot be undone. Edit it instead."
                )
            return before

        try:
            return self._revise(after.id, change, undoable=False)
        except StorageError:
            self._history.append((before, after))
            raise

    def share(self, id: str, code: Tree | None = None) -> Learning:
        for _ in range(_TRIES):
            view, found = self._writable(id, code)
            _check_shareable(found)
            with contextlib.suppress(persistence.ConcurrentChange):
                persistence.share(self._stores, view, found)
                return Judgement(found.stored, "shared", view.code).learning()
        raise StorageError(f"Other processes keep changing learning {id}. Try again.")

    def forget(self, id: str) -> Learning:
        view, found = self._writable(id)
        learning, identifier = found.judged().learning(), found.stored.id
        if found.source.origin != "personal" and _has_copy(view, "personal", identifier):
            self._stores.warn(
                f"Your personal store has a copy. Forget {identifier} again to delete that too."
            )
        persistence.forget(self._stores, view, found)
        return learning

    def _revise(
        self,
        id: str,
        change: Callable[[FoundLearning, MemoryView], StoredLearning],
        *,
        undoable: bool = True,
        repeated: bool = False,
        code: Tree | None = None,
    ) -> Learning:
        # Judging can take a scan, so it is done without the lock, and retried if the learning changed.
        for _ in range(_TRIES):
            view, found = self._writable(id, code)
            stored = change(found, view)
            with contextlib.suppress(persistence.ConcurrentChange):
                if stored != found.stored:
                    stored = stored._replace(updated_at=clock.timestamp())
                    persistence.save(self._stores, view, found, stored)
                    if undoable:
                        self._history.append((found.stored, stored))
                return found._replace(stored=stored).judged().learning(repeated=repeated)
        raise StorageError(f"Other processes keep changing learning {id}. Try again.")

    def _writable(self, id: str, code: Tree | None = None) -> tuple[MemoryView, FoundLearning]:
        self._stores.catch_up(always=True)
        view = self._stores.view(personal=True, linked=True, code=code)
        found = view.find(id)
        if found.source.origin not in OWN_ORIGINS:
            raise InputError(
                f"{found.stored.id} belongs to the linked workspace {found.source.origin}, "
                "which is only read. Change it there."
            )
        if found.source.origin == "local" and (
            problem := view.listing.problems.get(f"{found.stored.id}.jsonc")
        ):
            raise InputError(f"The shared file of {found.stored.id} must be repaired first. {problem}")
        return view, found


def _confirmable(found: FoundLearning) -> Judgement:
    """Returns a learning's verdict. Raises `InputError` if there is no code to confirm it against."""
    judged, id = found.judged(), found.stored.id
    if judged.verdict == "orphaned":
        raise InputError(
            f"The code of {id} is gone, so there is nothing to confirm. "
            f"Retire it, or anchor it anew with `palace learnings edit {id} --at ANCHOR`."
        )
    for finding in judged.findings:
        if finding.verdict == "unknown":
            raise InputError(f"Cannot confirm {id} against {finding.path}: {finding.reason}.")
    return judged


def _check_shareable(found: FoundLearning) -> None:
    if found.source.origin == "personal":
        raise InputError(f"{found.stored.id} is in your personal store. To share it, learn it here first.")


def _is_minor(found: FoundLearning) -> bool:
    return (
        not found.stored.retired
        and (judged := found.judged()).verdict == "drifted"
        and judged.learning().minor
    )


def _as_of_today(judged: Judgement) -> tuple[Versions, ...]:
    """Returns the anchors with today's code among their versions, and without those whose code is gone."""
    anchors = []
    for finding, versions in zip(judged.findings, judged.stored.anchors, strict=False):
        latest, has_changed = versions[-1], finding.verdict == "drifted" or finding.followed
        may_lack_something = finding.verdict == "fresh" and not latest.whole_file
        today = (
            _captured(judged.code, finding, latest)
            if judged.code and (has_changed or may_lack_something)
            else None
        )
        if today and judged.code:
            versions = _with_version(judged.code, versions, today, has_changed)
        if finding.verdict != "orphaned":
            anchors.append(versions)
    return tuple(anchors)


def _with_version(code: Tree, versions: Versions, today: Version, has_changed: bool) -> Versions:
    """Return an anchor's versions plus today's, which for unchanged code is added only if it has more."""
    file = code.file(today.path)
    language = file.source.language if file else ""
    same_code = [
        version
        for version in versions
        if version.place == today.place
        and (
            version.text == today.text
            or (not today.whole_file and code.parser.same(language, version.text, today.text))
        )
    ]
    outdated = [version for version in same_code if _lacks_part_of(version, today)]
    if not has_changed and len(outdated) < len(same_code):
        return versions
    return (*(version for version in versions if version.text and version not in (today, *outdated)), today)


def _lacks_part_of(version: Version, today: Version) -> bool:
    """Whether a version of the same code records less than today's, as one from an older release does."""
    places = [{constant.place for constant in each.constants} for each in (version, today)]
    lacks_digests = bool(today.masked) and not version.masked
    return places[0] < places[1] or lacks_digests or (bool(today.surroundings) and not version.surroundings)


def _captured(code: Tree, finding: Finding, latest: Version) -> Version | None:
    if latest.extent == "folder":
        return capture_folder(code, finding.path)
    file = code.file(finding.path)
    if file and finding.lines and not finding.symbol:
        return capture_lines(code, file, finding.lines, latest.extent)
    if file and finding.symbol and finding.symbol not in file.named:  # known only by its excerpt
        masked = code.masked_in(file, finding.lines) if finding.lines and MASK in finding.text else ()
        return latest._replace(text=finding.text, masked=masked)
    return capture(code, file, finding.symbol)._replace(extent=latest.extent) if file else None


def _continuing(code: Tree, anchors: tuple[Versions, ...], today: Version) -> Versions:
    """Return the versions for a new anchor: `today`, after any earlier versions of the same symbol."""
    for versions in anchors:
        if today.symbol and versions[-1].place == today.place:
            finding = judge(code, versions)
            return _with_version(code, versions, today, finding.verdict != "fresh")
    return (today,)


def _has_copy(view: MemoryView, origin: str, identifier: str) -> bool:
    return any(source.origin == origin and source.repository.get(identifier) for source in view.sources)


def _shared_fields(stored: StoredLearning) -> StoredLearning:
    """Returns the learning without the fields that a shared file leaves out."""
    return stored._replace(updated_at="", session=None)
