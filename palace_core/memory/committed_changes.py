"""Applying committed changes of shared learnings to the ledger, so an older branch cannot undo them."""

from pathlib import Path

import apsw

from palace_core.git.folder_changes import branches_stamp, changes_since
from palace_core.git.process import GitError
from palace_core.learning import SHARED_FOLDER
from palace_core.memory.storage import writes
from palace_core.memory.storage.amendments import amended
from palace_core.memory.storage.documents import StoredLearning
from palace_core.memory.storage.ledger import Entries, Ledger
from palace_core.memory.storage.repository import Repository
from palace_core.memory.storage.shared_files import parsed
from palace_core.memory.storage.store import MemoryStore

Step = tuple[StoredLearning | None, StoredLearning]
"""A shared file before and after a commit."""


def catch_up(root: Path, common: Path, ledger: Ledger, store: MemoryStore, wait: float) -> None:
    """Bring the ledger and the authors' private copies up to date with the local branches."""
    with ledger.changing(wait) as entries:
        stamp = branches_stamp(common)
        if entries.stamp == stamp:
            return
        try:
            changes, tips = changes_since(root, common, SHARED_FOLDER, entries.tips)
        except GitError:
            changes, tips = [], entries.tips
        steps = [(parsed(name, old), after) for name, old, new in changes if (after := parsed(name, new))]
        if steps and store.existing(wait):
            with store.changing(wait) as db:
                for step in steps:
                    _take(entries, step, db)
        else:
            for step in steps:
                _take(entries, step, None)
        entries.stamp, entries.tips = stamp, tips


def followed(own: StoredLearning, entries: Entries, file: StoredLearning) -> StoredLearning:
    """Returns the author's private copy, updated with a correction that was made in its shared file.

    It stays as it is if the file's text is an earlier one, or if no file has had the copy's text.
    """
    is_correction = entries.has_seen(own.id, own.content) and not entries.has_seen(own.id, file.content)
    return _like(own, entries, file) if is_correction else own


def _like(own: StoredLearning, entries: Entries, file: StoredLearning) -> StoredLearning:
    file = amended(file, entries.unwritten.get(own.id, {}))
    return file._replace(session=own.session, updated_at=own.updated_at, retired=own.retired)


def _take(entries: Entries, step: Step, db: apsw.Connection | None) -> None:
    before, after = step
    if before:
        entries.see(before.id, before.content)
    turned = after.retired != bool(before and before.retired)
    if turned:
        entries.set_retired(after.id, after.retired)
    if db and (own := Repository(db).get(after.id)):
        in_step = before is not None and (before.content, before.anchors) == (own.content, own.anchors)
        new = _like(own, entries, after) if in_step else followed(own, entries, after)
        new = new._replace(retired=after.retired) if turned else new
        if new != own:
            writes.put(db, new)
    entries.see(after.id, after.content)
