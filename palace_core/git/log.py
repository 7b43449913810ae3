"""Which commits touched a file, and what their messages say."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from palace_core.clock import iso
from palace_core.git.process import run
from palace_core.learning import Commit
from palace_core.secrets import mask

# A message cannot hold a zero byte, and no path is empty, so two in a row start an entry.
_FORMAT = "--format=%x00%x00%H %ct %at %P%x00%aN%x00%s%x00%x01%b"
_ENTRY = re.compile(rb"\0\0([0-9a-f]+) (\d*) (\d*) ([0-9a-f ]*)\0([^\0]*)\0([^\0]*)\0\x01([^\0]*)")
# A user's settings must neither change the output nor run a program.
_SETTINGS = ("--literal-pathspecs", "-c", "log.follow=false", "-c", "log.showroot=true")
_PLAIN = ("-z", "--no-show-signature", "--no-color", "--no-notes", "--encoding=UTF-8")
_LAST_SECOND = 253_402_300_799  # of the year 9999; a commit may claim any date
_LONGEST_MESSAGE = 50_000  # bytes that are read


class LogEntry(NamedTuple):
    """A commit with the rest of its message. Secrets are masked."""

    commit: Commit
    parents: list[str]
    committed: str
    """When it was committed, which after a rebase is later than when it was authored."""
    body: str
    paths: list[str]
    """The files under the root that it changed, if they were asked for. A merge has none."""


class FileCommit(NamedTuple):
    """A commit that changed a file. `earlier` has the previous such commit along each of its parents."""

    commit: str
    seconds: int
    earlier: list[str]


def touching(root: Path, paths: Sequence[str], limit: int, after: str | None = None) -> list[LogEntry]:
    """Return this branch's commits that touched the files, newest first; with `after`, only later commits."""
    ends = ("HEAD", f"^{after}") if after else ("HEAD",)
    return _log(root, f"--max-count={limit}", "--date-order", *ends, "--", *paths)


def last_changing(root: Path, start: str, path: str, word: str) -> LogEntry | None:
    """Return the latest commit up to `start` that changed how often `word` occurs in a file, or None."""
    return next(iter(_log(root, "-1", f"-S{word}", "--no-renames", "--no-textconv", start, "--", path)), None)


def file_changes(root: Path, starts: Iterable[str], path: str, limit: int) -> list[FileCommit]:
    """Returns the latest commits up to `starts` that changed a file, back to where it got this path."""
    options = ("--timestamp", "--parents", "--remove-empty", f"--max-count={limit}", "--stdin")
    output = run(root, "--literal-pathspecs", "rev-list", *options, "--", path, stdin=_listed(starts))
    rows = (line.split() for line in output.decode().splitlines())
    return [FileCommit(commit, int(seconds), earlier) for seconds, commit, *earlier in rows]


def describe(root: Path, ids: Iterable[str], *, paths: bool = False) -> dict[str, LogEntry]:
    """Returns these commits by id. With `paths`, each also lists the files that it changed."""
    listed = _listed(ids)
    options = ("--name-only", "--no-renames", "--relative") if paths else ()
    logged = _log(root, "--no-walk=unsorted", "--stdin", *options, stdin=listed) if listed else []
    return {entry.commit.id: entry for entry in logged}


def saying_any(root: Path, head: str, words: Iterable[str], limit: int) -> list[LogEntry]:
    """Returns the latest commits up to `head` whose messages hold any of the words, in any case."""
    patterns = [f"--grep={word}" for word in words]
    options = ("--no-merges", "--fixed-strings", "--regexp-ignore-case", f"--max-count={limit}")
    return _log(root, *options, *patterns, head, "--") if patterns else []


def has_path(root: Path, commit: str, path: str) -> bool:
    """Whether a commit has this file or folder."""
    return bool(run(root, "--literal-pathspecs", "ls-tree", commit, "--", path))


def _listed(ids: Iterable[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in ids).encode()


def _log(root: Path, *arguments: str, stdin: bytes = b"") -> list[LogEntry]:
    output = run(root, *_SETTINGS, "log", *_PLAIN, _FORMAT, *arguments, stdin=stdin)
    entries = list(_ENTRY.finditer(output))
    ends = [*(entry.start() for entry in entries[1:]), len(output)]
    logged = []
    for entry, end in zip(entries, ends, strict=False):
        commit, committed, authored, parents, author, subject, body = (
            field[:_LONGEST_MESSAGE].decode(errors="replace") for field in entry.groups()
        )
        names = output[entry.end() : end].removeprefix(b"\0").removeprefix(b"\n")
        paths = [path for path in os.fsdecode(names).split("\0") if path]
        record = Commit(commit, mask(subject), mask(author), _date(authored))
        logged.append(LogEntry(record, parents.split(), _date(committed), mask(body), paths))
    return logged


def _date(seconds: str) -> str:
    return iso(min(int(seconds or 0), _LAST_SECOND))
