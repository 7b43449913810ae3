"""Finding code that has moved or been renamed.

A place is accepted only if it is the single best candidate, and did not already look like the code when
that was confirmed. A wrong guess would show a learning as true of code that it is not about.
"""

import json
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.memory.anchors.similarity import likeness, longest_words, occurrences, share_of_lines
from palace_core.memory.anchors.working_tree import ParsedFile, WorkingTree
from palace_core.memory.storage.documents import Version

_FILES_TRIED = 6
_FEW_NAMESAKES = 20
_WORTH_PARSING = 0.3
_STILL_ALIKE = 0.6
_NEARLY_EQUAL = 0.8
_MOST_LOOKALIKES = 20


class Successor(NamedTuple):
    file: ParsedFile
    symbol: str | None
    unchanged: bool
    line: int | None = None

    @property
    def place(self) -> str:
        return f"{self.file.path}::{self.symbol}" if self.symbol else self.file.path


def follow(code: WorkingTree, version: Version) -> Successor | None:
    """Where this code is now, if it can be found. The answer is cached until the index changes."""

    def key() -> str:
        return code.key((code.generation(), version, code.digest(version.path)))

    # A cached, unchanged match needs no refresh. Any other answer holds only for an up-to-date index.
    if (found := _still_there(code, code.cache.memo(key()))) and found.unchanged:
        return found
    code.prepare()
    kept = code.cache.memo(asked := key())
    if (found := _still_there(code, kept)) or kept == "":
        return found
    found = _look_for(code, version)
    code.cache.keep(
        {asked: json.dumps([found.file.path, found.file.source.sha256, *found[1:]]) if found else ""}
    )
    return found


def _still_there(code: WorkingTree, kept: str | None) -> Successor | None:
    if not kept:
        return None
    path, digest, *rest = json.loads(kept)
    file = code.file(path)
    return Successor(file, *rest) if file and file.source.sha256 == digest else None


def _look_for(code: WorkingTree, version: Version) -> Successor | None:
    for candidates in _candidates(code, version):
        if new := [candidate for candidate in candidates if candidate.place not in version.lookalikes]:
            return _only(new, version)
    return None


def lookalikes(code: WorkingTree, version: Version) -> tuple[str, ...]:
    """The places that `follow` would go to if this code were deleted now."""
    places = [candidate.place for candidates in _candidates(code, version) for candidate in candidates]
    return tuple(dict.fromkeys(places))[:_MOST_LOOKALIKES]


def _only(candidates: list[Successor], version: Version) -> Successor | None:
    """The one candidate, or the one that kept its file, its qualified name or its file's name."""
    for kept in (
        lambda candidate: candidate.file.path == version.path,
        lambda candidate: candidate.symbol == version.symbol,
        lambda candidate: posixpath.basename(candidate.file.path) == posixpath.basename(version.path),
    ):
        candidates = list(filter(kept, candidates)) or candidates
    return candidates[0] if len(candidates) == 1 else None


def _candidates(code: WorkingTree, version: Version) -> Iterator[list[Successor]]:
    """Groups of places, the most convincing group first."""
    if not version.text.strip():
        return
    paths = code.files_like(version.text, _FILES_TRIED)
    if version.symbol:
        yield from _symbols(code, version, version.symbol, paths)
        return
    files = [file for path in paths if path != version.path and (file := code.file(path))]
    if version.whole_file:
        shares = [(share_of_lines(file, version.text), file) for file in files]
        yield [Successor(file, None, True) for share, file in shares if share == 1]
        yield [Successor(file, None, True) for share, file in shares if 0.5 <= share < 1]
    else:
        yield [
            Successor(file, None, True, line) for file in files for line in occurrences(file, version.text)
        ]


def _symbols(code: WorkingTree, version: Version, symbol: str, paths: list[str]) -> Iterator[list[Successor]]:
    name = symbol if version.text.startswith("#") and " " in symbol else symbol.rpartition(".")[2]
    namesakes = code.definitions(name)
    if len(namesakes) > _FEW_NAMESAKES:
        namesakes = [other for other in namesakes if other.qualified == symbol and other.parent]
    nearby = list(dict.fromkeys([version.path, *paths]))
    moved, changed = [], []
    for file in filter(
        None, map(code.file, dict.fromkeys([*nearby, *(other.path for other in namesakes[:_FEW_NAMESAKES])]))
    ):
        for qualified, (first, *_) in file.named.items():
            if first.name == name and (file.path, qualified) != (version.path, symbol):
                text = file.text_of(qualified)
                alike = likeness(version.text, text)
                if alike >= _WORTH_PARSING and code.same(file.source.language, version.text, text):
                    moved.append(Successor(file, qualified, True))
                elif alike >= _STILL_ALIKE and (qualified == symbol or file.path == version.path):
                    changed.append(Successor(file, qualified, False))
    yield moved
    yield [
        successor
        for file in filter(None, map(code.file, nearby))
        for successor in _renamed(code, version, name, file)
    ]
    yield changed


def _renamed(code: WorkingTree, version: Version, name: str, file: ParsedFile) -> Iterator[Successor]:
    """The symbols with the same code under another name. Cheap tests come first, the parser last."""
    words = longest_words(version.text.replace(name, ""))
    for qualified, (first, *_) in file.named.items():
        text = file.text_of(qualified)
        if first.name == name or not len(version.text) / 2 - 40 < len(text) < len(version.text) * 2 + 40:
            continue
        as_if_unrenamed = text.replace(first.name, name)
        if as_if_unrenamed == version.text or (
            sum(word in text for word in words) >= _NEARLY_EQUAL * len(words)
            and likeness(version.text, as_if_unrenamed) >= _NEARLY_EQUAL
            and code.same(file.source.language, version.text, text, (name, first.name))
        ):
            yield Successor(file, qualified, False)
