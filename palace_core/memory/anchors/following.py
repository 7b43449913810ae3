"""Finding code that has moved or been renamed.

A place is accepted only if it is the single best candidate, and did not already look like the code when
that was confirmed. A wrong guess would show a learning as true of code that it is not about.
"""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.memory.anchors.setting import Frame
from palace_core.memory.anchors.similarity import likeness, longest_words, occurrences, share_of_lines
from palace_core.memory.anchors.successors import Candidate, bare_name, code_likeness, ranked
from palace_core.memory.anchors.working_tree import ParsedFile, WorkingTree
from palace_core.memory.storage.documents import Version

_FILES_TRIED = 6
_FEW_NAMESAKES = 20
_WORTH_PARSING = 0.3
_STILL_ALIKE = 0.6
_NEARLY_EQUAL = 0.8
_MOST_LOOKALIKES = 20
_MOST_OFFERED = 3
_DISTINCT_WORDS = 5

# These are scores of `successors.ranked`.
_CONVINCING = 0.88
_CLEAR_LEAD = 0.05
_DISPLACING_LEAD = 0.15  # so that a function which was copied and then edited a little stays
_WORTH_NOTING = 0.65  # as a lookalike, which an edit could make convincing
_WORTH_OFFERING = 0.45


class Successor(NamedTuple):
    path: str
    symbol: str | None = None
    unchanged: bool = True

    @property
    def place(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


def follow(code: WorkingTree, version: Version) -> Successor | None:
    """Where this code is now, if it can be found. The answer is cached until the index changes."""

    def key() -> str:
        return code.key(("follow", code.generation(), version, code.digest(version.path)))

    # A cached, unchanged match needs no refresh. Any other answer holds only for an up-to-date index.
    if (found := _still_there(code, code.cache.memo(key()))) and found.unchanged:
        return found
    code.prepare()
    kept = code.cache.memo(asked := key())
    if (found := _still_there(code, kept)) or kept == "":
        return found
    found = _look_for(code, version)
    code.cache.keep({asked: json.dumps([code.digest(found.path), *found]) if found else ""})
    return found


def displaced_to(code: WorkingTree, file: ParsedFile, version: Version) -> str | None:
    """The new symbol in the same file that has this code, if other code, or a wrapper, has its name."""
    assert version.symbol
    if not version.setting:
        return None
    key = code.key(("displaced", version, file.source.sha256))
    if (kept := code.cache.memo(key)) is None:
        least = max(_STILL_ALIKE, code_likeness(version, file, version.symbol) + _DISPLACING_LEAD)
        best = _clear_best([one for one in ranked(version, [file]) if one.alike >= least])
        code.cache.keep({key: (kept := best.symbol if best else "")})
    return kept or None


def lookalikes(code: WorkingTree, version: Version) -> tuple[str, ...]:
    """The places that `follow` might go to if this code were deleted."""
    places = [candidate.place for candidates in _candidates(code, version) for candidate in candidates]
    places += [one.place for one in _edited(code, version) if one.score >= _WORTH_NOTING]
    return tuple(dict.fromkeys(places))[:_MOST_LOOKALIKES]


def likeliest_successors(code: WorkingTree, version: Version) -> tuple[str, ...]:
    """The places that may have taken over from code that could not be followed, the likeliest first."""
    places = [candidate.place for candidates in _candidates(code, version) for candidate in candidates]
    if version.symbol:
        scored = ranked(version, _files_to_search(code, version), only_new=False)
        likely = [one for one in scored if one.score >= _WORTH_OFFERING]
        new = {one.place for one in _edited(code, version)}
        places += [one.place for one in sorted(likely, key=lambda one: one.place not in new)]
    return tuple(dict.fromkeys(places))[:_MOST_OFFERED]


def _still_there(code: WorkingTree, kept: str | None) -> Successor | None:
    if not kept:
        return None
    digest, path, symbol, unchanged = json.loads(kept)
    return Successor(path, symbol, unchanged) if code.exists(path) and code.digest(path) == digest else None


def _look_for(code: WorkingTree, version: Version) -> Successor | None:
    tied: set[str] = set()
    for candidates in _candidates(code, version):
        if new := [candidate for candidate in candidates if candidate.place not in version.lookalikes]:
            if only := _only(new, version):
                return None if _has_rival(code, version, only) else only
            tied = {candidate.place for candidate in new}
            break
    if not version.setting:  # then nothing says which of the similar symbols were always there
        return None
    # Where a lookalike has gone from a class, a new member of that class is more likely what that became.
    taken = {_owner_of(place) for place in _departed(code, version)} - {_owner_of(version.place)}
    edited = [one for one in _edited(code, version) if not tied or one.place in tied]
    best = _clear_best([one for one in edited if _owner_of(one.place) not in taken or "." not in one.symbol])
    return Successor(best.path, best.symbol, False) if best else None


def _has_rival(code: WorkingTree, version: Version, found: Successor) -> bool:
    """Whether equal code in another file may be chance, as with a one-line getter.

    It may, if a convincing symbol has the same name as that one, or is still under the old owner.
    """
    home = _owner_of(version.place)
    if (
        not version.setting
        or not found.symbol
        or found.symbol == version.symbol
        or found.path == version.path
    ):
        return False
    name = found.symbol.rpartition(".")[2]
    others = [one for one in _edited(code, version) if one.place != found.place and one.score >= _CONVINCING]
    return any(one.symbol.rpartition(".")[2] == name or _owner_of(one.place) == home for one in others)


def _departed(code: WorkingTree, version: Version) -> Iterator[str]:
    """The lookalikes that are no longer in their places."""
    for place in version.lookalikes:
        path, _, symbol = place.partition("::")
        if (file := code.file(path)) and symbol not in file.named:
            yield place


def _owner_of(place: str) -> tuple[str, str]:
    path, _, symbol = place.partition("::")
    return path, symbol.rpartition(".")[0]


def _clear_best(candidates: list[Candidate]) -> Candidate | None:
    best, second = [*(one.score for one in candidates), 0, 0][:2]
    return candidates[0] if best >= max(_CONVINCING, second + _CLEAR_LEAD) else None


def _edited(code: WorkingTree, version: Version) -> list[Candidate]:
    """The symbols that are new since the version and somewhat like it, the likeliest first."""
    return ranked(version, _files_to_search(code, version)) if version.symbol and version.text.strip() else []


def _only(candidates: list[Successor], version: Version) -> Successor | None:
    """The one candidate, or the one that kept its file, its qualified name or its file's name."""
    for kept in (
        lambda candidate: candidate.path == version.path,
        lambda candidate: candidate.symbol == version.symbol,
        lambda candidate: posixpath.basename(candidate.path) == posixpath.basename(version.path),
    ):
        candidates = list(filter(kept, candidates)) or candidates
    return candidates[0] if len(candidates) == 1 else None


def _candidates(code: WorkingTree, version: Version) -> Iterator[list[Successor]]:
    """Groups of places that hold the same code or nearly, the most convincing group first."""
    if not version.text.strip():
        return
    if version.symbol:
        yield from _symbols(code, version)
        return
    if version.extent == "folder":
        yield _folders(code, version)
        return
    paths = code.files_like(version.text, _FILES_TRIED)
    files = [file for path in paths if path != version.path and (file := code.file(path))]
    shares = [(share_of_lines(file, version.text), Successor(file.path)) for file in files]
    if version.whole_file:
        yield [successor for share, successor in shares if share == 1]
        yield [successor for share, successor in shares if 0.5 <= share < 1]
        return
    yield [Successor(file.path) for file in files if _holds_passage(file, version)]
    if version.setting and _is_distinctive(version):
        yield [successor._replace(unchanged=False) for share, successor in shares if share >= _STILL_ALIKE]


def _holds_passage(file: ParsedFile, version: Version) -> bool:
    """A short one, such as `run()`, could be there by chance, so a line beside it must agree too."""
    frame, more = Frame.stored_in(version), version.text.count("\n")
    return any(
        frame is None or _is_distinctive(version) or frame.agreement(Frame.of(file, (at, at + more))) > 1
        for at in occurrences(file, version.text)
    )


def _is_distinctive(version: Version) -> bool:
    return len(longest_words(version.text)) >= _DISTINCT_WORDS


def _folders(code: WorkingTree, version: Version) -> list[Successor]:
    """The other folders that hold at least half of the files that this one had."""
    endings = tuple(f"/{name}" for name in version.text.split("\n"))
    paths = [path for path in code.paths() if path.endswith(endings)]
    held = Counter(path.removesuffix(end) for path in paths for end in endings if path.endswith(end))
    enough = [
        folder for folder, count in held.items() if count >= len(endings) / 2 and folder != version.path
    ]
    return [Successor(folder) for folder in sorted(enough, key=lambda folder: -held[folder])]


def _files_to_search(code: WorkingTree, version: Version) -> list[ParsedFile]:
    """A symbol's own file, those that have its rare words, and those that define its name."""
    namesakes = code.definitions(bare_name(version))
    if len(namesakes) > _FEW_NAMESAKES:
        namesakes = [other for other in namesakes if other.qualified == version.symbol and other.parent]
    defining = [other.path for other in namesakes[:_FEW_NAMESAKES]]
    paths = dict.fromkeys([version.path, *code.files_like(version.text, _FILES_TRIED), *defining])
    return list(filter(None, map(code.file, paths)))


def _symbols(code: WorkingTree, version: Version) -> Iterator[list[Successor]]:
    name, files = bare_name(version), _files_to_search(code, version)
    moved, changed = [], []
    for file in files:
        for qualified, (first, *_) in file.named.items():
            if first.name == name and (file.path, qualified) != (version.path, version.symbol):
                text = file.text_of(qualified)
                alike = likeness(version.text, text)
                if alike >= _WORTH_PARSING and code.same(file.source.language, version.text, text):
                    # What a key in a data file means depends on the keys above it.
                    moved.append(
                        Successor(file.path, qualified, first.kind != "key" or qualified == version.symbol)
                    )
                elif alike >= _STILL_ALIKE and (qualified == version.symbol or file.path == version.path):
                    changed.append(Successor(file.path, qualified, False))
    yield moved
    renamed = [pair for file in files for pair in _renamed(code, version, name, file)]
    yield [successor for successor, verbatim in renamed if verbatim]
    yield [successor for successor, verbatim in renamed if not verbatim]
    if not version.setting:  # with one, `_edited` has more to go on
        yield changed


def _renamed(
    code: WorkingTree, version: Version, name: str, file: ParsedFile
) -> Iterator[tuple[Successor, bool]]:
    """The symbols with the same code under another name, and whether its very text is kept."""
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
            yield Successor(file.path, qualified, False), as_if_unrenamed == version.text
