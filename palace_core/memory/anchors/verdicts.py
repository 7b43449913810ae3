"""Whether an anchor's code is still what was confirmed. Nothing here writes, so reading never confirms."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from palace_core.learning import Verdict
from palace_core.memory.anchors.working_tree import ParsedFile, WorkingTree
from palace_core.memory.storage.documents import Version, Versions

_CONFLICT = "<<<<<<< "
_VERSIONS_FOLLOWED = 3
_STILL_THAT_PASSAGE = 0.4


class Finding(NamedTuple):
    """An anchor's code as it is today."""

    verdict: Verdict
    path: str
    symbol: str | None
    lines: tuple[int, int] | None = None
    text: str = ""
    reason: str = ""
    """Why it is orphaned or unknown."""
    followed: bool = False


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """A learning's verdict, from those of its anchors."""
    found = set(verdicts)
    if len(found) < 2:
        return found.pop() if found else "unanchored"
    return "drifted" if found & {"drifted", "orphaned"} else "unknown"


def judge(code: WorkingTree, versions: Versions) -> Finding:
    # Another branch may have the code in an earlier place.
    for version in {version.place: version for version in reversed(versions)}.values():
        if finding := _in_place(code, version, versions):
            return finding
    return _elsewhere(code, versions)


def _in_place(code: WorkingTree, version: Version, versions: Versions) -> Finding | None:
    path, symbol = version.path, version.symbol
    if version.whole_file:
        return Finding("fresh", path, None) if code.exists(path) else None
    file = code.file(path)
    if file is None:
        return None
    if file.source.skipped:
        return Finding("unknown", path, symbol, reason=f"the file is not read: {file.source.skipped}")
    if symbol is None:
        return _passage(code, file, versions)
    if symbol in file.named:
        text = file.text_of(symbol)
        if _is_in_conflict(file, symbol):
            return Finding("unknown", path, symbol, reason="a merge conflict begins where it seems to end")
        verdict: Verdict = "fresh" if _is_confirmed(code, file, text, versions) else "drifted"
        return Finding(verdict, path, symbol, file.span_of(symbol), text)
    if not file.source.parsed or _seems_defined(file, version, symbol.rpartition(".")[2]):
        return Finding("unknown", path, symbol, reason="the file could not be parsed")
    return None


def _is_confirmed(code: WorkingTree, file: ParsedFile, text: str, versions: Versions) -> bool:
    texts = [version.text for version in reversed(versions) if version.text]
    return text in texts or any(code.same(file.source.language, old, text) for old in texts)


def _is_in_conflict(file: ParsedFile, symbol: str) -> bool:
    """Whether a conflict marker follows the symbol. The parser may have cut the definition short there."""
    if file.named[symbol][0].kind == "heading" or f"\n{_CONFLICT}" not in file.source.text:
        return False
    _, last = file.span_of(symbol)
    return next(filter(str.strip, file.lines[last:]), "").startswith(_CONFLICT)


def _seems_defined(file: ParsedFile, version: Version, name: str) -> bool:
    """A syntax error can hide a definition from the parser while its `def name` still stands in the file."""
    if any(symbol.name == name for symbol in file.source.symbols) or name not in file.source.text:
        return False
    word = rf"{re.escape(name)}\b"
    head = re.search(rf"^[ \t]*+(\w.{{0,200}}?\b{word})", version.text, re.MULTILINE)
    found = head and re.search(rf"^[ \t]*+{re.escape(head[1])}\b", file.source.text, re.MULTILINE)
    if not found:
        return False
    before = file.source.text[: found.start()]
    return before.rfind("/*") <= before.rfind("*/")  # and not because it was commented out


def _passage(code: WorkingTree, file: ParsedFile, versions: Versions) -> Finding | None:
    from palace_core.memory.anchors.similarity import nearest_passage, occurrences, respellings

    def found(verdict: Verdict, first: int, last: int) -> Finding:
        return Finding(verdict, file.path, None, (first, last), file.text(first, last))

    for version in reversed(versions):
        starts = occurrences(file, version.text) if version.text else ()
        if first := min(starts, key=lambda start: abs(start - (version.line or 1)), default=0):
            return found("fresh", first, first + version.text.count("\n"))
    for version in reversed(versions):
        for lines in respellings(file, version.text):
            if code.same(file.source.language, version.text, file.text(*lines)):
                return found("fresh", *lines)
    alike, first, last = max(nearest_passage(file, version.text, version.line or 1) for version in versions)
    if alike < _STILL_THAT_PASSAGE:
        return None
    return found(
        "fresh" if _is_confirmed(code, file, file.text(first, last), versions) else "drifted", first, last
    )


def _elsewhere(code: WorkingTree, versions: Versions) -> Finding:
    from palace_core.memory.anchors.following import follow

    best = None
    for version in versions[::-1][:_VERSIONS_FOLLOWED]:
        successor = follow(code, version)
        if successor and (best is None or successor.unchanged):
            file, symbol, unchanged, line = successor
            if symbol:
                lines, text = file.span_of(symbol), file.text_of(symbol)
                unchanged = unchanged or _is_confirmed(code, file, text, versions)
                best = Finding(
                    "fresh" if unchanged else "drifted", file.path, symbol, lines, text, followed=True
                )
            else:
                span = (line, line + version.text.count("\n")) if line else None
                best = Finding("fresh", file.path, None, span, version.text, followed=True)
            if unchanged:
                break
    if best:
        return best
    path, symbol = versions[-1][:2]
    if not code.prepare():
        return Finding(
            "unknown", path, symbol, reason="it is not in its place, and a scan is still under way"
        )
    what = "the file" if not code.exists(path) else "the symbol" if symbol else "the passage"
    return Finding("orphaned", path, symbol, reason=f"{what} is gone")
