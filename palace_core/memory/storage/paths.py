"""Where a workspace's memory and its journal are."""

import os
import zlib
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import WorkspaceError
from palace_core.files import generated, inside, user_folder
from palace_core.git.checkouts import checkout_of, common_folder, main_checkout
from palace_core.git.files import is_tracked
from palace_core.memory.storage.file_names import DATABASE, IN_GIT, IN_USER_FOLDER, PERSONAL, USUAL


class StorePaths(NamedTuple):
    database: Path
    checkout: Path | None = None
    """The checkout whose `.palace/` holds the database, if one does."""
    journal: Path | None = None
    """The journal to write."""
    journals: tuple[Path, ...] = ()
    """The journals to read. A checkout that was read-only for a while has two."""
    seed: Path | None = None
    """A database in the usual place that cannot be written, and that a new one starts from."""
    committed: bool = False
    """The seed is tracked by git, so a stranger may have made it."""


def personal_paths() -> StorePaths:
    return StorePaths(user_folder() / PERSONAL)


def workspace_paths(root: Path) -> StorePaths:
    """Creates nothing. All worktrees of a repository get the same answer."""
    main = main_checkout(root)
    home = main if main and main.is_dir() else root
    in_git = _folder_in_git(root)
    usual = _existing(home)
    committed = bool(in_git and usual and _is_tracked(home))
    checkout: Path | None = None
    if in_git and (home != main or committed or os.path.exists(in_git / DATABASE)) and _can_create(in_git):
        database = in_git / DATABASE
    elif committed or (usual and not os.access(usual, os.W_OK)):
        database = user_folder() / IN_USER_FOLDER / f"{_key(home)}.db"
    else:
        checkout, database = home, generated(home, DATABASE, create=False)
    journals = [in_git / "journal.jsonl"] if in_git else []
    journals.append(user_folder() / IN_USER_FOLDER / f"{_key(home)}.jsonl")
    # Without git there is no `git clean` to survive, so a journal is needed only away from the usual place.
    wanted = in_git or database != home / USUAL
    journal = next((path for path in journals if _can_create(path.parent)), None) if wanted else None
    return StorePaths(
        database, checkout, journal, tuple(journals), None if usual == database else usual, committed
    )


def _folder_in_git(root: Path) -> Path | None:
    """Our folder inside git's, which `git clean` and deleting a worktree both leave alone."""
    checkout, common = checkout_of(root), common_folder(root)
    if checkout is None or common is None:
        return None
    name = IN_GIT if root == checkout else f"{IN_GIT}/{_key(root.relative_to(checkout))}"
    try:
        inside(common, f"{name}/journal.jsonl")
        return inside(common, f"{name}/{DATABASE}").parent
    except WorkspaceError:
        return None


def _key(path: Path) -> str:
    """A short file name that is unique to a path."""
    return f"{path.name[:40]}-{zlib.crc32(os.fsencode(path.as_posix())):08x}"


def _existing(home: Path) -> Path | None:
    try:
        paths = [inside(home, USUAL + side) for side in ("", "-wal", "-shm", "-journal")]
    except WorkspaceError:
        return None
    return paths[0] if os.path.isfile(paths[0]) else None


def _can_create(folder: Path) -> bool:
    while not os.path.exists(folder) and folder != folder.parent:
        folder = folder.parent
    return os.access(folder, os.W_OK)


def _is_tracked(home: Path) -> bool:
    checkout = checkout_of(home) or home
    try:
        # Asking git costs a process on every start, and its plain index formats spell each path out.
        listing = (checkout / ".git" / "index").read_bytes()
        split = any(name.startswith("sharedindex.") for name in os.listdir(checkout / ".git"))
        plain = listing[4:8] in (b"\0\0\0\2", b"\0\0\0\3") and not split
        if plain and USUAL.encode() not in listing:
            return False
    except FileNotFoundError:
        return False
    except OSError:
        pass
    return is_tracked(home, USUAL, f"{USUAL}-wal", f"{USUAL}-journal")
