"""Where a workspace's memory and its journal are."""

import contextlib
import os
import zlib
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import StorageError, WorkspaceError
from palace_core.files import (
    PALACE,
    databases_are_away,
    generated,
    generated_folders,
    inside,
    user_folder,
    write_atomic,
)
from palace_core.git.checkouts import checkout_of, common_folder, lost_main_checkout, main_checkout
from palace_core.git.files import is_tracked
from palace_core.memory.file_names import (
    DATABASE,
    IN_GIT,
    IN_USER_FOLDER,
    JOURNAL,
    LEDGER,
    PERSONAL,
    USUAL,
)
from palace_core.paths import is_link
from palace_core.text import storable

_HOMES = "homes"
_SAME_AS = "same-as"
_LOST = (
    "Git no longer links this worktree to its repository at {}, so the learnings there are not shown. "
    "Run `git worktree repair` in the main checkout."
)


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
    spares: tuple[Path, ...] = ()
    """Other places where the database has been at times, and may still be."""
    stray: Path | None = None
    """A database that this worktree made for itself, while it could not find its repository."""
    in_git: Path | None = None
    """Our folder inside git's."""
    warning: str = ""
    """What to say each time that it is opened."""


def personal_paths() -> StorePaths:
    return StorePaths(user_folder() / PERSONAL)


def workspace_paths(root: Path) -> StorePaths:
    """Returns where a workspace's memory is kept, the same for all worktrees. No database is created."""
    main = main_checkout(root)
    home = main if main and main.is_dir() else root
    in_git = folder_in_git(root)
    usual = _existing(home)
    committed = bool(in_git and usual and _is_tracked(home))
    checkout: Path | None = None
    away = user_folder() / IN_USER_FOLDER / f"{_key(home)}.db"
    if in_git and (home != main or committed or os.path.exists(in_git / DATABASE)) and _can_create(in_git):
        database = in_git / DATABASE
        if databases_are_away(in_git):
            database = user_folder() / IN_USER_FOLDER / f"{_key(in_git)}.db"
            if os.path.isfile(in_git / DATABASE):
                usual, committed = in_git / DATABASE, False
    elif committed or (usual and not os.access(usual, os.W_OK)):
        database = away
    else:
        checkout, database = home, generated(home, DATABASE, create=False)
    lost = None if in_git else lost_main_checkout(root)
    journals = [in_git / JOURNAL] if in_git else []
    if lost and not os.path.lexists(lost):  # else a `.git` file alone could reach anybody's memory
        journals.append(_own_journal(lost))
    journals.append(_own_journal(home))
    # Without git there is no `git clean` to survive, so a journal is needed only away from the usual place.
    wanted = in_git or lost or database != home / USUAL
    journal = next((path for path in journals if _can_create(path.parent)), None) if wanted else None
    if in_git and (own := _own_name(root)) not in (None, in_git.name):  # version 1.0 does not follow a move
        journals.append(in_git.parent / f"{own}/{JOURNAL}")
    if in_git and home == main:
        journals += [
            _own_journal(other) for other in _homes(in_git) if other != home and not os.path.lexists(other)
        ]
    stray = _existing(root) if root != home else None
    stray = None if stray and is_tracked(root, USUAL) else stray
    spares = [None if committed else usual, stray]
    if os.path.isdir(user_folder() / "workspaces"):
        spares.append(generated_folders(home)[1] / DATABASE)
    return StorePaths(
        database,
        checkout,
        journal,
        tuple(journals),
        None if usual == database else usual,
        committed,
        tuple(path for path in (*spares, away) if path and path != database),
        stray,
        in_git,
        _LOST.format(lost) if lost else "",
    )


def folder_in_git(root: Path) -> Path | None:
    """Returns our folder inside git's, which `git clean` and deleting a worktree both leave alone."""
    checkout, common = checkout_of(root), common_folder(root)
    if checkout is None or common is None:
        return None
    try:
        name = (
            IN_GIT if root == checkout else f"{IN_GIT}/{_nested_name(checkout, root, inside(common, IN_GIT))}"
        )
        folder = inside(common, name)
    except WorkspaceError:
        return None
    files = (f"{folder}/{file}" for file in (JOURNAL, LEDGER, _HOMES, DATABASE))
    return None if any(map(is_link, files)) else folder


def _own_name(root: Path) -> str | None:
    checkout = checkout_of(root)
    return _key(root.relative_to(checkout)) if checkout and checkout != root else None


def _nested_name(checkout: Path, root: Path, ours: Path) -> str:
    """Returns the folder name for a workspace below git's top. A moved workspace keeps its old name."""
    relative = root.relative_to(checkout)
    name = _key(relative)
    with contextlib.suppress(OSError, ValueError):
        same = (ours / name / _SAME_AS).read_text("utf-8")
        return same if same in os.listdir(ours) else name
    if os.path.lexists(ours / name) or not any(path.is_dir() for path in ours.glob("*")):
        return name
    from palace_core.git.renames import earlier_paths

    gone = (
        old for old in earlier_paths(checkout, relative.as_posix()) if not (checkout / old / PALACE).is_dir()
    )
    old = next((old for old in gone if os.path.isdir(ours / _key(Path(old)))), None)
    same = _nested_name(checkout, checkout / old, ours) if old else name
    with contextlib.suppress(StorageError):  # then git is asked again the next time
        write_atomic(ours / name / _SAME_AS, storable(same).encode())
    return same


def record_home(paths: StorePaths) -> None:
    """Record the main checkout's path in git's folder, to find journals written by a cut-off worktree."""
    folder = paths.in_git
    if folder and paths.checkout and paths.checkout not in _homes(folder):
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with open(folder / _HOMES, "ab") as file:
                file.write(os.fsencode(paths.checkout) + b"\0")


def _homes(in_git: Path) -> list[Path]:
    try:
        return [Path(os.fsdecode(home)) for home in (in_git / _HOMES).read_bytes().split(b"\0") if home]
    except OSError:
        return []


def _own_journal(home: Path) -> Path:
    return user_folder() / IN_USER_FOLDER / f"{_key(home)}.jsonl"


def _key(path: Path) -> str:
    """Returns a short file name that is unique to a path."""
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
