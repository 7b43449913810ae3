"""Writing a change to a learning everywhere that it is kept: the database, its shared file and the ledger."""

import contextlib

import apsw

from palace_core.files import delete_file, generated_folders
from palace_core.git.worktrees import worktrees
from palace_core.learning import SHARED_FOLDER
from palace_core.memory.committed_changes import followed
from palace_core.memory.redaction import publishable
from palace_core.memory.storage import activity_log, writes
from palace_core.memory.storage.amendments import amended, changes_between, combined, conflicts
from palace_core.memory.storage.documents import StoredLearning
from palace_core.memory.storage.ledger import Entries
from palace_core.memory.storage.repository import Repository
from palace_core.memory.stores import FoundLearning, MemoryView, Stores
from palace_core.paths import is_link


class ConcurrentChange(Exception):
    """Another process changed the learning while its new state was being worked out."""


def save(stores: Stores, view: MemoryView, found: FoundLearning, stored: StoredLearning) -> None:
    """Replace a learning by `stored`. Raises `ConcurrentChange` if it has changed since it was read."""
    if found.source.origin == "personal":
        with stores.personal.changing() as db:
            _replace(db, found.stored, stored)
        return
    # The locks also keep two processes from rewriting the file at once.
    with stores.ledger.changing() as entries, stores.store.changing() as db:
        if found.source.origin == "shared":
            _save_shared(stores, entries, db, view.listing.names[stored.id], found.stored, stored)
        else:
            _replace(db, found.stored, stored)
            if stored.id in entries.texts:  # another branch has its file
                changes = changes_between(found.stored, stored)
                entries.set_unwritten(stored.id, combined(entries.unwritten.get(stored.id, {}), changes))
        if stored.id in entries.texts and stored.retired != found.stored.retired:
            entries.set_retired(stored.id, stored.retired)


def share(stores: Stores, view: MemoryView, found: FoundLearning) -> None:
    """Write the learning's shared file, or add missing changes to an existing file."""
    stored = found.stored
    name = view.listing.names.get(stored.id, f"{stored.id}.jsonc")
    with stores.ledger.changing() as entries, stores.store.changing() as db:
        if found.source.origin == "shared":
            _save_shared(stores, entries, db, name, stored, stored)
        elif Repository(db).get(stored.id) != stored or stores.shared.load(name):
            raise ConcurrentChange
        else:
            _write_file(stores, entries, name, stored, None)
        if stored.retired:
            entries.set_retired(stored.id, True)
    if stores.shared.is_ignored(name):
        stores.warn(f"Git ignores {SHARED_FOLDER}, so nobody else gets this yet. Change .gitignore.")


def settle_conflict(stores: Stores, identifier: str) -> None:
    """Drop an edit that conflicts with the shared file, now that the user has chosen the file's text."""
    changes = stores.ledger.read().unwritten.get(identifier)
    if changes and conflicts(stored := stores.view().find(identifier).stored, changes):
        with stores.ledger.changing() as entries, stores.store.changing() as db:
            entries.set_unwritten(stored.id, {})
            stores.stale_files.pop(stored.id, None)
            if own := Repository(db).get(stored.id):
                writes.put(db, stored._replace(session=own.session))


def forget(stores: Stores, view: MemoryView, found: FoundLearning) -> None:
    """Delete a learning, and its text from every file that we wrote it to."""
    identifier = found.stored.id
    if found.source.origin == "personal":
        with stores.personal.changing() as db:
            _delete(db, identifier)
        stores.personal.erase_leftovers()
        return
    with stores.ledger.changing() as entries:
        with stores.store.changing() as db:
            _delete(db, identifier)
        if found.source.origin == "shared":
            stores.shared.delete(view.listing.names[identifier])
        if found.source.origin == "shared" or identifier in entries.texts:
            entries.forgotten[identifier] = True
        entries.set_unwritten(identifier, {})
    stores.stale_files.pop(identifier, None)
    stores.store.erase_leftovers()
    _delete_caches(stores)


def _replace(db: apsw.Connection, before: StoredLearning, stored: StoredLearning) -> None:
    if Repository(db).get(stored.id) != before:
        raise ConcurrentChange
    writes.put(db, stored)


def _delete(db: apsw.Connection, identifier: str) -> None:
    writes.forget(db, identifier)
    writes.purge_terms(db)
    activity_log.unlog_learning(db, identifier)


def _save_shared(
    stores: Stores,
    entries: Entries,
    db: apsw.Connection,
    name: str,
    before: StoredLearning,
    stored: StoredLearning,
) -> None:
    file = stores.shared.load(name)
    if file is None or stores.shared.as_known(name, file, entries) != before:
        raise ConcurrentChange
    # The author's copy takes the change too, since `git clean` may remove the file before it is committed.
    if own := Repository(db).get(stored.id):
        new = followed(own, entries, file)
        if stored.content != before.content:
            new = new._replace(content=stored.content)
        new = amended(new, changes_between(before, stored))
        retired = own.retired if stored.retired == before.retired else stored.retired
        if (new := new._replace(retired=retired, updated_at=stored.updated_at)) != own:
            writes.put(db, new)
    entries.see(file.id, file.content)
    _write_file(stores, entries, name, stored, file)


def _write_file(
    stores: Stores, entries: Entries, name: str, stored: StoredLearning, file: StoredLearning | None
) -> None:
    public, untracked, unstaged = publishable(stores.root, stored, file)
    if public != file:
        stores.shared.write(name, public)
    entries.see(stored.id, public.content)
    unsettled = (
        file and file.content == stored.content and conflicts(file, entries.unwritten.get(stored.id, {}))
    )
    if not unsettled:
        stores.stale_files.pop(stored.id, None)
        entries.set_unwritten(stored.id, changes_between(public, public._replace(anchors=stored.anchors)))
    again = f"then run `palace learnings share {stored.id}` again"
    for path in untracked:
        stores.warn(
            f"Git does not track {path}, so its text is not shared. If it should be, `git add` it, {again}."
        )
    for path in unstaged:
        stores.warn(
            f"{path} has a secret that git does not, so teammates are not told when that changes. "
            f"If it belongs there, `git add` it, {again}."
        )


def _delete_caches(stores: Stores) -> None:
    """Delete the caches of every worktree and release, since they hold the text of shared files."""
    stores.cache.close()
    for root in worktrees(stores.root):
        for folder in generated_folders(root):
            for path in (*folder.glob("index/learnings.db*"), *folder.glob("index/*/learnings.db*")):
                if not any(map(is_link, (folder, folder / "index", path.parent))):
                    with contextlib.suppress(OSError):
                        delete_file(path)
