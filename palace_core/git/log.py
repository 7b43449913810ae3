"""The commits that touched some files or lines."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from palace_core.clock import iso
from palace_core.git.process import run
from palace_core.learning import Commit
from palace_core.secrets import mask
from palace_core.text import decode

_FORMAT = "--format=%x00%H%x00%P%x00%at%x00%ct%x00%aN%x00%s"
_HEADER = re.compile(rb"^\0([0-9a-f]+)\0([0-9a-f ]*)\0(\d*)\0(\d*)\0([^\0\n]*)\0(.*)\n", re.MULTILINE)
# A user's settings must neither change the output nor run a program.
_SETTINGS = ("--literal-pathspecs", "-c", "log.follow=false", "-c", "log.showroot=true")
_PLAIN = ("--no-show-signature", "--no-color", "--no-ext-diff", "--no-textconv", "--encoding=UTF-8")
_LAST_SECOND = 253_402_300_799  # of the year 9999; a commit may claim any date


class Logged(NamedTuple):
    commit: Commit
    parents: list[str]
    committed: str
    """When it was committed, which after a rebase is later than when it was authored."""
    patch: bytes


def touching(root: Path, paths: Sequence[str], limit: int, after: str | None = None) -> list[Logged]:
    """The commits of this branch that touched the files, newest first; with `after`, those that it lacks."""
    return _log(root, limit, "--date-order", "HEAD", *([f"^{after}"] if after else []), "--", *paths)


def last_changing(root: Path, start: str, path: str, word: str) -> Logged | None:
    """Returns the latest commit up to `start` that changed how often a file has a word."""
    return next(iter(_log(root, 1, f"-S{word}", "--no-renames", start, "--", path)), None)


def patches(root: Path, path: str, spans: Sequence[tuple[int, int]], limit: int) -> list[Logged]:
    """The commits that touched those lines of a file as it is in HEAD, or any of it. Renames are followed."""
    which = [f"-L{first},{last}:{path}" for first, last in spans] or ["--follow", "-p", "--", path]
    return _log(root, limit, "--src-prefix=a/", "--dst-prefix=b/", "HEAD", *which)


def has_path(root: Path, commit: str, path: str) -> bool:
    """Whether a commit has this file or folder."""
    return bool(run(root, "--literal-pathspecs", "ls-tree", commit, "--", path))


def path_after(patch: bytes) -> str | None:
    """Returns the path that a patch leaves its file at, from the top of the checkout."""
    header = patch.partition(b"\n@@ ")[0]
    named = re.search(rb'(?m)^(?:\+\+\+ "?b/|rename to "?)(.*?)"?\t?$', header)
    return named[1].decode(errors="replace") if named else None


def hunks_of(patch: bytes) -> str:
    _, mark, hunks = patch.partition(b"\n@@ ")
    return decode((mark + hunks).strip(b"\n")) if mark else ""


def _log(root: Path, limit: int, *arguments: str) -> list[Logged]:
    output = run(root, *_SETTINGS, "log", *_PLAIN, _FORMAT, f"--max-count={min(limit, 2**30)}", *arguments)
    headers = list(_HEADER.finditer(output))
    ends = [*(header.start() for header in headers[1:]), len(output)]
    logged = []
    for header, end in zip(headers, ends, strict=False):
        commit, parents, authored, committed, author, subject = (
            field.decode(errors="replace") for field in header.groups()
        )
        record = Commit(commit, mask(subject), author, _date(authored))
        logged.append(Logged(record, parents.split(), _date(committed), output[header.end() : end]))
    return logged


def _date(seconds: str) -> str:
    return iso(min(int(seconds or 0), _LAST_SECOND))
