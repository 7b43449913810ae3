"""Ranges of history: what a user's words mean, and which files differ between the two ends."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import InputError
from palace_core.git.branches import default_branch
from palace_core.git.checkouts import checkout_of
from palace_core.git.failures import UNSHALLOW, explain, is_shallow
from palace_core.git.objects import commit_named, empty_tree, read_blobs
from palace_core.git.process import GitError, fields, matching, run, run_on_working_tree
from palace_core.text import shorten

PLAIN_DIFF = ("--relative", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules")

_STATUSES = {"A": "added", "D": "deleted", "R": "renamed"}
_UNKNOWN_REVISION = ("bad revision", "unknown revision", "invalid object name", "only has", "no upstream")
_LFS_POINTER = rb"version https://git-lfs\S+\noid sha256:(\w{64})\nsize (\d+)\n"
_LARGEST_POINTER = 1024


class Range(NamedTuple):
    """The ids of two commits. A `head` of None is the working tree. `note` is a warning for the user."""

    base: str
    head: str | None
    label: str = ""
    note: str = ""


class TouchedFile(NamedTuple):
    """A file that differs between the ends of a range."""

    path: str
    status: str  # added, modified, deleted or renamed
    moved_from: str | None = None


@contextlib.contextmanager
def explained(root: Path) -> Iterator[None]:
    """Turn a failure of git into an `InputError` that gives its cause."""
    if checkout_of(root) is None:
        raise InputError(
            f"A diff needs git history, and {root} is in no git repository. Run `git init` first."
        )
    try:
        yield
    except GitError as error:
        raise InputError(f"Cannot read the changes. {explain(root, error)}") from error


def resolve(root: Path, given: str | None) -> Range:
    """Resolve any range that `git diff` takes. None means this branch since it left the default branch."""
    with explained(root):
        return _this_branch(root) if given is None else _named(root, given.strip())


def changed_files(root: Path, diff_range: str) -> list[TouchedFile]:
    """The tracked files that differ across a user's range. A rename is a deletion and an addition."""
    with explained(root):
        return touched(root, resolve(root, diff_range))


def touched(root: Path, span: Range, *, renames: bool = False) -> list[TouchedFile]:
    """Return the tracked files that differ across a range, sorted by path."""
    items = iter(fields(diff(root, span, "--raw", "-z", "-M" if renames else "--no-renames")))
    found, on_disk = [], []
    for facts, path in zip(items, items, strict=True):
        old_mode, new_mode, _, blob, letters = facts[1:].split()
        status = _STATUSES.get(letters[0], "modified")
        found.append(
            TouchedFile(next(items), status, path) if status == "renamed" else TouchedFile(path, status)
        )
        if status == "modified" and old_mode == new_mode and not blob.strip("0"):
            on_disk.append(path)
    equal = _equal_to_their_pointers(root, span.base, on_disk)
    return sorted({file.path: file for file in found if file.path not in equal}.values())


def untracked(root: Path) -> list[str]:
    """The files that are neither tracked nor ignored."""
    listed = fields(run(root, "ls-files", "-z", "--others", "--exclude-standard"))
    return [path for path in listed if not path.endswith("/")]  # that would be a repository of its own


def diff(root: Path, span: Range, *options: str, paths: tuple[str, ...] = ()) -> bytes:
    """Run `git diff` over a range and return its output, limited to `root` and with paths relative to it."""
    if span.head:
        return run(root, "diff", *PLAIN_DIFF, *options, span.base, span.head, "--", *paths)
    return run_on_working_tree(root, "diff", *PLAIN_DIFF, *options, span.base, "--", *paths)


def _named(root: Path, given: str) -> Range:
    quoted = repr(shorten(given, 80))
    not_a_range = InputError(f"{quoted} is not a range of commits. Give one such as HEAD~1 or main...HEAD.")
    if not given or given.startswith(("-", "^")) or not given.isprintable():
        raise not_a_range
    try:
        ids = run(root, "rev-parse", "--revs-only", given, "--").decode().split()
    except GitError as error:
        if not any(sign in error.complaint for sign in _UNKNOWN_REVISION):
            raise
        raise InputError(f"Git does not know the range {quoted} ({error}). {_advice(root)}") from error
    heads = [commit for commit in ids if not commit.startswith("^")]
    bases = [commit[1:] for commit in ids if commit.startswith("^")]
    if bases:
        return Range(bases[0], heads[0], given)
    if "..." in given:
        raise _no_common_commit(root, f"The ends of {quoted}")
    if len(heads) != 1:
        raise not_a_range
    if not given.endswith("^!"):
        return Range(heads[0], None, given)
    if is_shallow(root):
        raise InputError(f"The range {quoted} starts before this clone's history. {_advice(root)}")
    return Range(empty_tree(root), heads[0], given)


def _this_branch(root: Path) -> Range:
    head = commit_named(root, "HEAD")
    if head is None:
        return Range(empty_tree(root), None, "all files", "There are no commits yet, so every file is new.")
    default = default_branch(root)
    if default is None or (not default.refs and is_shallow(root)):
        fetch = f" This clone is shallow: first run {UNSHALLOW}." if is_shallow(root) else ""
        raise InputError(
            "There is no default branch, such as main or origin/HEAD, to compare with. "
            f"Give a range, such as release...HEAD, or HEAD for uncommitted work.{fetch}"
        )
    base = matching(root, "merge-base", head, *default.refs).decode().strip() if default.refs else head
    if not base:
        raise _no_common_commit(root, f"This branch and {default.name}")
    if base != head:
        return Range(base, None, f"this branch since {default.name}")
    note = f"This clone is shallow, so only uncommitted work is seen. Give a range, or run {UNSHALLOW}."
    return Range(base, None, "uncommitted work", note if is_shallow(root) else "")


def _advice(root: Path) -> str:
    if commit_named(root, "HEAD") is None:
        return "There are no commits yet: make one first."
    if is_shallow(root):  # as most CI checkouts are
        return f"This clone is shallow: check the range, or run {UNSHALLOW}."
    return "Check it with `git log`, or fetch the branch."


def _no_common_commit(root: Path, which: str) -> InputError:
    step = f"This clone is shallow: run {UNSHALLOW}." if is_shallow(root) else "Give a range such as A..B."
    return InputError(f"{which} have no commit in common. {step}")


def _equal_to_their_pointers(root: Path, base: str, paths: list[str]) -> set[str]:
    """Return the LFS files whose content matches their pointer at `base`, so only seem to be changed."""
    import hashlib

    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    attributes = fields(run(root, "check-attr", "-z", "--stdin", "filter", stdin=listed)) if paths else []
    in_lfs = [path for path, value in zip(attributes[::3], attributes[2::3], strict=True) if value == "lfs"]
    equal = set()
    for path, blob in read_blobs(root, base, in_lfs, _LARGEST_POINTER).items():
        pointer = re.fullmatch(_LFS_POINTER, blob or b"")
        with contextlib.suppress(OSError):
            if pointer and os.lstat(root / path).st_size == int(pointer[2]):
                with open(root / path, "rb") as file:
                    if hashlib.file_digest(file, "sha256").hexdigest() == pointer[1].decode():
                        equal.add(path)
    return equal
