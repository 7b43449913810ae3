"""Which files belong to the repository: git's answer, or the same rules applied without git."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from palace_core.files import PALACE
from palace_core.git.checkouts import checkout_of, is_worktree
from palace_core.git.files import ignore_rule, lists, start_ls_files
from palace_core.git.process import GitError
from palace_core.paths import is_link
from palace_core.text import storable

_OURS = f"{PALACE}/"
_NEVER = frozenset({".git", ".hg", ".svn", PALACE})
_DEPENDENCIES = frozenset(
    {"node_modules", "bower_components", "__pycache__", "site-packages", ".venv", ".tox", ".nox"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".gradle", ".dart_tool"}
)


def start_listing(root: Path) -> Callable[[], list[str]]:
    """Start git listing the files. Returns a function that waits for it and gives the paths.

    They may include tracked files that were deleted, and folders that are repositories of their own.
    """
    wait = start_ls_files(root)

    def paths() -> list[str]:
        listed = wait()
        if listed is None or (not listed and not os.path.lexists(root / ".git")):
            # The second case is a folder that the repository around it ignores.
            return [path for path, is_folder in walk(root) if not is_folder]
        names = os.fsdecode(listed).split("\0")[:-1]
        if b"../" in listed or listed[:1] == b"/" or b"\0/" in listed:
            return list(filter(is_plain, names))
        return [n for n in names if PALACE not in n or (not n.startswith(_OURS) and is_plain(n))]

    return paths


def is_plain(path: str) -> bool:
    """Whether a path stays in the repository and out of the folders that are never indexed."""
    parts = path.rstrip("/").split("/")
    return _NEVER.isdisjoint(parts) and {"", ".", ".."}.isdisjoint(parts) and "\0" not in path


def nested_files(root: Path, folder: str) -> list[str]:
    """Return the files of a submodule or nested clone. Empty for another worktree or a plain folder."""
    checkout = root / folder
    if not os.path.lexists(checkout / ".git") or is_worktree(checkout):
        return []
    return [f"{folder.rstrip('/')}/{path}" for path in start_listing(checkout)()]


def is_listed(root: Path, path: str) -> bool:
    """Whether an existing file is one that the index would list: tracked, or at least not ignored."""
    folder = (root / path).parent
    checkout = checkout_of(folder)
    if checkout and root in checkout.parents and is_worktree(checkout):
        return False
    if checkout and checkout.is_relative_to(root):
        try:
            return lists(folder, path.rpartition("/")[2])
        except GitError:
            pass
    return path in start_listing(root)()


def why_unlisted(root: Path, path: str) -> str:
    """The reason that an existing file is not listed."""
    if never := _NEVER.intersection(path.split("/")):
        return f"inside {min(never)}/, which is never indexed"
    checkout = checkout_of((root / path).parent)
    if checkout and root in checkout.parents and is_worktree(checkout):
        return f"inside another worktree, {checkout.relative_to(root).as_posix()}"
    if rule := ignore_rule(checkout or root, root / path):
        return f"ignored by git ({rule})"
    return "left out by a .gitignore file, or inside a dependency folder"


def ignored_start(root: Path, start: Path) -> tuple[str, ...]:
    """Return a warning if a question was asked from a folder that the workspace's repository ignores."""
    if start == root or not (rule := ignore_rule(checkout_of(start) or root, start)):
        return ()
    if rule.partition(" ")[2].startswith("!"):
        return ()
    return (
        f"Git ignores {start.relative_to(root).as_posix()}/ ({rule}), so it was not searched. "
        f"To search it rather than {root}, pass it as --root.",
    )


def walk(root: Path) -> Iterator[tuple[str, bool]]:
    """Each path that no `.gitignore` rules out, and whether it is a folder. No symlink is followed."""
    import rignore

    entries = iter(
        rignore.walk(
            root,
            ignore_hidden=False,
            require_git=False,
            read_ignore_files=False,
            read_parents_ignores=False,
            read_global_git_ignore=False,
            overrides=[*(f"!{name}" for name in _NEVER), *(f"!{name}/" for name in _DEPENDENCIES)],
        )
    )
    folders, met_odd_name = {"."}, False
    while True:
        try:
            path = next(entries)
        except StopIteration:
            break
        except OSError:  # a folder that cannot be read must not hide its siblings
            continue
        except ValueError:
            met_odd_name = True
            continue
        name = path.relative_to(root)
        if path != root and name.parent.as_posix() in folders:
            if is_link(path) or not os.path.isdir(path):
                yield name.as_posix(), False
            elif not _is_foreign(path):
                folders.add(name.as_posix())
                yield name.as_posix(), True
    if met_odd_name:
        yield from ((path, False) for folder in folders for path in _oddly_named(root, folder))


def _is_foreign(folder: Path) -> bool:
    """Whether a folder is a virtual environment, or another worktree."""
    return any(os.path.lexists(folder / sign) for sign in ("pyvenv.cfg", "conda-meta")) or is_worktree(folder)


def _oddly_named(root: Path, folder: str) -> Iterator[str]:
    """Yield the files at or under a folder's entries whose names are not UTF-8, which rignore cannot list."""
    with contextlib.suppress(OSError):
        for path in (root / folder).iterdir():
            if storable(path.name) != path.name:
                is_folder = path.is_dir() and not is_link(path)
                files = (
                    [Path(top, name) for top, _, names in os.walk(path) for name in names]
                    if is_folder
                    else [path]
                )
                yield from (file.relative_to(root).as_posix() for file in files)
