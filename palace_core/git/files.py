"""Which files git lists, tracks and ignores."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from palace_core.git.checkouts import checkout_of
from palace_core.git.process import GitError, fields, finish, matching, run, start

_LIST = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")


def start_ls_files(root: Path) -> Callable[[], bytes | None]:
    """Start listing the tracked and the unignored files.

    The function that this returns waits for their NUL-terminated paths. It gives None without git, or
    where git refuses the folder, as it does one that belongs to someone else.
    """
    try:
        process = start(root, *_LIST) if checkout_of(root) else None
    except GitError:
        process = None

    def wait() -> bytes | None:
        try:
            return finish(process) if process else None
        except GitError:
            return None

    return wait


def lists(folder: Path, name: str) -> bool:
    """Whether a file of this folder is tracked or unignored. Raises `GitError`."""
    return bool(run(folder, *_LIST, "--", f":(literal){name}"))


def is_tracked(root: Path, *paths: str) -> bool:
    """Whether any of the paths is tracked."""
    try:
        return bool(run(root, "ls-files", "--", *(f":(literal){path}" for path in paths)))
    except GitError:
        return False


def is_ignored(root: Path, path: str) -> bool:
    try:
        return bool(run(root, "check-ignore", "--", path))
    except GitError:  # which is also how git says no
        return False


def ignore_rule(checkout: Path, file: Path) -> str | None:
    """The rule that ignores a file, as `source:line: pattern`."""
    try:
        rule = run(checkout, "check-ignore", "-v", "--", str(file)).partition(b"\t")[0]
        source, line, pattern = rule.decode(errors="replace").split(":", 2)
    except (GitError, ValueError):
        return None
    return f"{source}:{line}: {pattern}"


def listing_inputs(root: Path) -> set[Path]:
    """Return the files outside `root`'s own that decide what git lists there. Some may not exist."""
    user_folder = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
    found = {user_folder / "ignore", user_folder / "config", Path(os.path.expanduser("~/.gitconfig"))}
    if checkout := checkout_of(root):
        found |= {folder / ".gitignore" for folder in root.parents if folder.is_relative_to(checkout)}
        with suppress(GitError):
            own = run(checkout, "rev-parse", "--git-path", "index", "--git-path", "info/exclude")
            origins = fields(run(checkout, "config", "--list", "--show-origin", "--name-only", "-z"))[::2]
            names = [*os.fsdecode(own).splitlines(), *(origin.removeprefix("file:") for origin in origins)]
            names += fields(matching(checkout, "config", "--path", "-z", "core.excludesFile"))
            found |= {checkout / name for name in names}
    return found | {Path(os.path.realpath(path)) for path in found}
