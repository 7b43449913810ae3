"""Reading which files commits deleted or renamed, and which lines they removed."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from palace_core.git.process import run
from palace_core.git.ranges import PLAIN_DIFF, Range, diff
from palace_core.secrets import mask

# A larger file counts as binary, and so is not compared line by line.
_LIMITS = ("-c", "core.bigFileThreshold=1m", "-c", "diff.renameLimit=2000")
_PATCH = ("-p", "-U0", "-M", "--diff-filter=DMR", "--src-prefix=a/", "--dst-prefix=b/")
_OLD_NAME = rb'(?m)^--- ("?)a/(.*?)\1\t?$'


class Removals(NamedTuple):
    id: str
    subject: str
    moves: dict[str, str | None]
    """Each path that it took away, with the new one if that was a rename."""
    patches: dict[str, bytes]
    """Hunks without context, by the path that the file had before."""


def commits_in(root: Path, base: str | None, head: str, limit: int, paths: Sequence[str] = ()) -> list[str]:
    """The ids of the commits after `base` up to `head`, newest first, without merges."""
    ends = (head, f"^{base}") if base else (head,)
    options = ("--no-merges", "--date-order", f"--max-count={limit}")
    return run(root, "--literal-pathspecs", "rev-list", *options, *ends, "--", *paths).decode().split()


def read_commits(root: Path, ids: Sequence[str], globs: Sequence[str]) -> list[Removals]:
    """Read these commits, with their moved and deleted files, and patches for files that match `globs`."""
    commits = {commit.id: commit for commit in read_moves(root, ids, "-M")}
    patches = b"\n" + _diff_trees(root, ids, *_PATCH, "--format=%x01%H", "--", *globs)
    for part in patches.split(b"\n\1")[1:]:
        commits[part[: part.index(b"\n")].decode()].patches.update(_by_file(part))
    return list(commits.values())


def read_moves(root: Path, ids: Sequence[str], renames: str = "-M100%") -> list[Removals]:
    """Read the files that each commit deleted or renamed. By default this works in a partial clone too."""
    options = ("--always", "--name-status", "-z", renames, "--diff-filter=DR", "--format=%x01%H %s")
    items = iter(_diff_trees(root, ids, *options).split(b"\0"))
    commits = []
    for item in map(bytes.lstrip, items):
        if item.startswith(b"\1"):
            commit, _, subject = item[1:].decode(errors="replace").partition(" ")
            commits.append(Removals(commit, mask(subject.strip()), {}, {}))
        elif item:
            path = os.fsdecode(next(items))
            commits[-1].moves[path] = os.fsdecode(next(items)) if item.startswith(b"R") else None
    return commits


def patches_in(root: Path, span: Range, globs: Sequence[str]) -> dict[str, bytes]:
    """Return the patch across a range for each file that matches `globs`, by path."""
    return dict(_by_file(b"\n" + diff(root, span, *_PATCH, paths=tuple(globs))))


def _diff_trees(root: Path, ids: Sequence[str], *options: str) -> bytes:
    command = ("diff-tree", "--stdin", "-r", "--no-show-signature", "--encoding=UTF-8", *PLAIN_DIFF)
    return run(root, *_LIMITS, *command, *options, stdin="".join(f"{commit}\n" for commit in ids).encode())


def _by_file(patch: bytes) -> Iterator[tuple[str, bytes]]:
    for section in patch.split(b"\ndiff --git ")[1:]:
        header, _, hunks = section.partition(b"\n@@ ")
        if named := re.search(_OLD_NAME, header):
            # Git quotes an odd name in the manner of C, which is also Python's.
            name = codecs.decode(named[2], "unicode_escape").encode("latin-1") if named[1] else named[2]
            yield os.fsdecode(name), hunks
