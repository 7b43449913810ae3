"""Finding anchored code that has moved or been renamed.

Symbols are matched by `changes.matcher`; files, folders and passages are matched here. Code that existed
beside the anchored code is never taken for it: each version records its lookalikes, and git knows the rest.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from palace_core.changes.matcher import (
    FILES_SEARCHED,
    STILL_ALIKE,
    Matcher,
    SymbolMatch,
    candidates_in,
    closest,
    was_beside,
)
from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.scoring import Neighbours, Original, ranked
from palace_core.changes.similarity import longest_words
from palace_core.changes.trees import Tree
from palace_core.git import log
from palace_core.git.process import GitError
from palace_core.git.ranges import Range, touched
from palace_core.memory.anchors.landmarks import occurrences, share_of_lines
from palace_core.memory.anchors.surroundings import Frame
from palace_core.memory.storage.documents import Version

_FILES_SEARCHED_FOR_LOOKALIKES = 4 * FILES_SEARCHED  # which files are nearest changes once the code is gone
_MOST_LOOKALIKES = 40
_MOST_OFFERED = 3
_DISTINCT_WORDS = 5
_COMMITS_TRIED = 10  # of those that added or removed a mention of the symbol's name in its file
_MOST_CHANGED_FILES = 400

# These are scores; see `changes.scoring`.
_WORTH_NOTING = 0.65  # as a lookalike, which an edit could make convincing
_WORTH_OFFERING = 0.45


class Successor(NamedTuple):
    path: str
    symbol: str | None = None
    unchanged: bool = True

    @classmethod
    def of(cls, match: SymbolMatch) -> "Successor":
        return cls(match.definition.path, match.definition.qualified, match.unchanged)

    @property
    def place(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


def follow(code: Tree, version: Version) -> Successor | None:
    """Returns where this code is now, if it can be found. The answer is cached until files or HEAD change."""
    head = None
    with contextlib.suppress(GitError):
        head = code.head if version.symbol else None

    def question() -> object:
        return "follow", code.generation(), head, version, code.digest(version.path)

    # A cached, unchanged match needs no refresh. Any other answer holds only for an up-to-date index.
    if (found := _still_there(code, code.memos.get(question()))) and found.unchanged:
        return found
    code.prepare()
    kept = code.memos.get(asked := question())
    if (found := _still_there(code, kept)) or kept == []:
        return found
    found = _look_for(code, version, head)
    code.memos.put(asked, [code.digest(found.path), *found] if found else [])
    return found


def displaced_to(code: Tree, file: ParsedFile, version: Version) -> str | None:
    """Return the symbol's new name in the same file, if it was renamed and other code took its old name."""
    if not version.surroundings:
        return None

    def new_name() -> str:
        match = Matcher(None, code).displacement(_original(version), file)
        return match.definition.qualified if match else ""

    return code.memos.remember(("displaced", version, file.source.sha256), new_name) or None


def lookalikes(code: Tree, version: Version) -> tuple[str, ...]:
    """Return the places with similar code, which `follow` could mistake for this code once it is deleted."""
    places = _similar_places(code, version, _FILES_SEARCHED_FOR_LOOKALIKES, _WORTH_NOTING, neighbours=False)
    return places[:_MOST_LOOKALIKES]


def likeliest_successors(code: Tree, version: Version) -> tuple[str, ...]:
    """Returns the places that may have replaced code that could not be followed, the likeliest first."""
    return _similar_places(code, version, FILES_SEARCHED, _WORTH_OFFERING, neighbours=True)[:_MOST_OFFERED]


def _similar_places(
    code: Tree, version: Version, files: int, least: float, *, neighbours: bool
) -> tuple[str, ...]:
    """Returns the places with the same code, then those that score `least`, and last any known neighbours."""
    if not version.text.strip():
        return ()
    if not version.symbol:
        return tuple(dict.fromkeys(copy.place for copies in _copies(code, version) for copy in copies))
    original = _original(version)
    candidates = candidates_in(code, original, files)
    similar = [
        copy.definition for copies in Matcher(None, code).copies(original, candidates) for copy in copies
    ]
    new = [definition for definition in candidates if not was_beside(original, definition)]
    similar += [candidate.definition for candidate in ranked(original, new, least)]
    if neighbours:
        similar += [candidate.definition for candidate in ranked(original, candidates, least)]
    return tuple(dict.fromkeys(definition.place for definition in similar))


def _original(version: Version) -> Original:
    neighbours = Neighbours.parse(version.surroundings)
    return Original(version.path, version.symbol or "", version.text, neighbours, version.lookalikes)


def _still_there(code: Tree, kept: list[Any] | None) -> Successor | None:
    if not kept:
        return None
    digest, path, symbol, unchanged = kept
    return Successor(path, symbol, unchanged) if code.exists(path) and code.digest(path) == digest else None


def _look_for(code: Tree, version: Version, head: str | None) -> Successor | None:
    if not version.text.strip():
        return None
    if version.symbol:
        match = _match_symbol(code, _original(version), head)
        return match and Successor.of(match)
    for copies in _copies(code, version):
        if new := [copy for copy in copies if copy.place not in version.lookalikes]:
            return closest(new, version.path, None, lambda copy: (copy.path, None))
    return None


def _match_symbol(code: Tree, original: Original, head: str | None) -> SymbolMatch | None:
    search = partial(candidates_in, code)
    with contextlib.suppress(GitError):  # as in a partial clone; the version's own record must then do
        if head and (removal := _removal(code, original, head)):
            changed = islice(_changed_since(code, removal), _MOST_CHANGED_FILES)
            return Matcher(code.at(removal.base), code, changed).successor(original, search)
    return Matcher(None, code).successor(original, search)


def _changed_since(code: Tree, removal: Range) -> Iterator[str]:
    """Yield the files that the removal changed or deleted, then the files deleted since."""
    yield from (file.path for file in touched(code.root, removal) if file.status != "added")
    if removal.head != code.commit:
        since = touched(code.root, Range(removal.base, code.commit))
        yield from (file.path for file in since if file.status == "deleted")


def _removal(code: Tree, original: Original, head: str) -> Range | None:
    """Returns the commit, or the uncommitted work, that took a symbol from its place, if git ever had it."""

    def has_symbol(commit: str) -> bool:
        file = code.at(commit).file(original.path)
        return file is not None and original.qualified in file.named

    if has_symbol(head):
        return Range(head, code.commit)
    question = ("removal", head, original.place)
    if kept := code.memos.get(question):
        return Range(*kept)
    start = head
    for _ in range(_COMMITS_TRIED):
        logged = log.last_changing(code.root, start, original.path, original.name)
        if logged is None or not logged.parents:
            break
        start = logged.parents[0]
        if has_symbol(start):
            code.memos.put(question, (start, logged.commit.id))
            return Range(start, logged.commit.id)
    return None


def _copies(code: Tree, version: Version) -> Iterator[list[Successor]]:
    """Yield groups of places that match a folder, file or passage, exactly or nearly, the best first."""
    if version.extent == "folder":
        yield _folders(code, version)
        return
    paths = code.files_like(version.text, FILES_SEARCHED)
    files = [file for path in paths if path != version.path and (file := code.file(path))]
    shares = [(share_of_lines(file, version.text), Successor(file.path)) for file in files]
    if version.whole_file:
        yield [successor for share, successor in shares if share == 1]
        yield [successor for share, successor in shares if 0.5 <= share < 1]
        return
    yield [Successor(file.path) for file in files if _holds_passage(file, version)]
    if version.surroundings and _is_distinctive(version):
        yield [successor._replace(unchanged=False) for share, successor in shares if share >= STILL_ALIKE]


def _holds_passage(file: ParsedFile, version: Version) -> bool:
    """Whether a file has the passage. A short one, such as `run()`, needs a line beside it to agree too."""
    frame, more = Frame.stored_in(version), version.text.count("\n")
    return any(
        frame is None or _is_distinctive(version) or frame.agreement(Frame.of(file, (at, at + more))) > 1
        for at in occurrences(file, version.text)
    )


def _is_distinctive(version: Version) -> bool:
    return len(longest_words(version.text)) >= _DISTINCT_WORDS


def _folders(code: Tree, version: Version) -> list[Successor]:
    """Returns the other folders that hold at least half of the files that the anchored folder had."""
    endings = tuple(f"/{name}" for name in version.text.split("\n"))
    paths = [path for path in code.paths() if path.endswith(endings)]
    held = Counter(path.removesuffix(end) for path in paths for end in endings if path.endswith(end))
    enough = [
        folder for folder, count in held.items() if count >= len(endings) / 2 and folder != version.path
    ]
    return [Successor(folder) for folder in sorted(enough, key=lambda folder: -held[folder])]
