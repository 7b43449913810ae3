"""What a commit holds. Paths are relative to the root, which may be a folder inside the checkout."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from palace_core.git.process import GitError, fields, matching, run

_PATHS_AT_ONCE = 200  # a command line has a limit
_REGULAR = "100"  # how the mode of a file starts; symlinks and submodules have others


def commit_named(root: Path, name: str) -> str | None:
    """Returns the id of the commit that a branch or `HEAD` points to, if there is one."""
    return matching(root, "rev-parse", "-q", "--verify", f"{name}^{{commit}}").decode().strip() or None


def committed_at(root: Path, commit: str) -> int:
    """Return a commit's time in seconds since the epoch, or 0 for the empty tree."""
    return int(run(root, "rev-list", "-1", "--timestamp", commit, "--").partition(b" ")[0] or 0)


def is_ancestor(root: Path, commit: str, of: str) -> bool:
    """Whether `commit` is an ancestor of the commit `of`, or the same commit."""
    return not run(root, "rev-list", "-1", commit, f"^{of}", "--")


def empty_tree(root: Path) -> str:
    """Returns the id that stands for the state before the first commit."""
    return run(root, "hash-object", "-t", "tree", "--stdin").decode().strip()


def paths_at(root: Path, commit: str, folder: str = ".") -> list[str]:
    return fields(run(root, "ls-tree", "-r", "-z", "--name-only", commit, "--", folder))


def read_blobs(root: Path, commit: str, paths: Iterable[str], largest: int) -> dict[str, bytes | None]:
    """Returns the contents of those paths that a commit has: None for a symlink, or over `largest` bytes."""
    wanted, readable = sorted(set(paths)), {}
    blobs: dict[str, bytes | None] = {}
    for start in range(0, len(wanted), _PATHS_AT_ONCE):
        some = wanted[start : start + _PATHS_AT_ONCE]
        for entry in fields(run(root, "--literal-pathspecs", "ls-tree", "-l", "-z", commit, "--", *some)):
            facts, _, path = entry.partition("\t")
            mode, kind, blob, size = facts.split()
            if kind != "tree":
                blobs[path] = None
            if mode.startswith(_REGULAR) and (not size.isdigit() or int(size) <= largest):
                readable[path] = blob
    return blobs | dict(zip(readable, contents(root, list(readable.values())), strict=True))


def files_holding(root: Path, commit: str, text: str, globs: Sequence[str] = ()) -> list[str]:
    """Returns the text files that hold `text` at a commit; with `globs`, only those that match one."""
    options = ("-l", "-z", "-F", "-I", "--no-color", "--no-full-name", "--no-recurse-submodules")
    found = fields(matching(root, "grep", *options, "-e", text, commit, "--", *globs))
    return [name.removeprefix(f"{commit}:") for name in found]


def ignored_among(root: Path, paths: Iterable[str]) -> set[str]:
    """Returns those of the paths that an ignore rule matches, whether or not they exist."""
    listed = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    found = matching(root, "check-ignore", "--no-index", "-z", "--stdin", stdin=listed) if listed else b""
    return {path.removeprefix("./") for path in fields(found)}


def look_up(root: Path, names: Sequence[str]) -> dict[str, tuple[str, str, int]]:
    """Return the id, type and size of each git object that exists, by names like `HEAD^2` or `HEAD:./a`."""
    names = [name for name in names if "\n" not in name]
    listed = os.fsencode("".join(f"{name}\n" for name in names))
    answers = (line.split() for line in run(root, "cat-file", "--batch-check", stdin=listed).split(b"\n"))
    return {
        name: (answer[0].decode(), answer[1].decode(), int(answer[2]))
        for name, answer in zip(names, answers, strict=False)
        if answer[-1].isdigit()
    }


def contents(root: Path, ids: Sequence[str]) -> list[bytes]:
    """Returns the content of each blob. Raises `GitError` if one is missing."""
    blobs = available_contents(root, ids)
    if missing := next((blob for blob in ids if blob not in blobs), None):
        raise GitError(f"git: the object {missing} is missing")
    return [blobs[blob] for blob in ids]


def available_contents(root: Path, ids: Collection[str]) -> dict[str, bytes]:
    """Return the content of each blob by id, leaving out the blobs that a partial clone lacks."""
    output = run(root, "cat-file", "--batch", stdin="\n".join(ids).encode()) if ids else b""
    blobs, at = {}, 0
    for blob in ids:
        start = output.index(b"\n", at) + 1
        size, at = output[at:start].split()[-1], start
        if size.isdigit():
            blobs[blob] = output[start : start + int(size)]
            at += int(size) + 1
    return blobs
