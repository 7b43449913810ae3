"""Judging whether an anchor's code is still as it was confirmed. Nothing here writes."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.trees import Tree
from palace_core.learning import Verdict
from palace_core.memory.storage.documents import ROUTE, UNTRACKED, Version, Versions
from palace_core.secrets import MASK

if TYPE_CHECKING:
    from palace_core.memory.anchors.constants import ConstantChange
    from palace_core.memory.anchors.successors import Successor

_CONFLICT = "<<<<<<< "
_VERSIONS_FOLLOWED = 3


class Finding(NamedTuple):
    """An anchor's code as it is today."""

    verdict: Verdict
    path: str
    symbol: str | None
    lines: tuple[int, int] | None = None
    text: str = ""
    reason: str = ""
    """Why it is orphaned or unknown, or why it has drifted although its text is the same."""
    followed: bool = False
    constants: "tuple[ConstantChange, ...]" = ()
    """The constants that it reads whose values have changed."""


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """Returns a learning's verdict, from those of its anchors."""
    found = set(verdicts)
    if len(found) < 2:
        return found.pop() if found else "unanchored"
    return "drifted" if found & {"drifted", "orphaned"} else "unknown"


def judge(code: Tree, versions: Versions) -> Finding:
    return with_hidden_changes(code, _find(code, versions), versions)


def with_hidden_changes(code: Tree, finding: Finding, versions: Versions) -> Finding:
    """Returns the finding with the changes that its text does not show: masked values, and constants."""
    may_hide = MASK in finding.text or any(version.constants for version in versions)
    file = code.file(finding.path) if may_hide else None
    if file is None or not finding.lines or finding.verdict not in ("fresh", "drifted"):
        return finding
    language = file.source.language
    equal = [version for version in versions if code.parser.same(language, version.text, finding.text)]
    if finding.verdict == "fresh" and MASK in finding.text:
        confirmed = [version.masked for version in equal or versions if version.masked]
        today = code.masked_in(file, finding.lines)
        # A version that release 1.0 stored knows only some of its values.
        if confirmed and not any(_is_subsequence(digests, today) for digests in confirmed):
            finding = finding._replace(verdict="drifted", reason="a masked value changed")
    return _with_constants(code, file, finding, equal[::-1] or [versions[-1]])


def _with_constants(code: Tree, file: ParsedFile, finding: Finding, versions: list[Version]) -> Finding:
    """Return the finding, marked drifted if a constant that its code reads has changed since `versions`."""
    from palace_core.memory.anchors.constants import changed_constants

    nearest: tuple[ConstantChange, ...] = ()
    # An earlier version without constants is an older release's, and cannot vouch for their values.
    for version in [versions[0], *(version for version in versions[1:] if version.constants)]:
        changes = changed_constants(code, file, finding.lines or (1, 1), version.constants)
        if finding.verdict == "drifted":  # the new code may have stopped reading some
            changes = tuple(change for change in changes if change.confirmed.name in finding.text)
        if not changes:
            return finding
        nearest = min(nearest or changes, changes, key=len)
    if changed := tuple(change for change in nearest if not change.unreadable):
        return finding._replace(verdict="drifted", constants=changed)
    if nearest and finding.verdict == "fresh":
        reason = f"it reads {nearest[0].confirmed.place}, but {nearest[0].unreadable}"
        return finding._replace(verdict="unknown", reason=reason)
    return finding


def _is_subsequence(some: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    rest = iter(whole)
    return all(digest in rest for digest in some)


def _find(code: Tree, versions: Versions) -> Finding:
    # Another branch may have the code in an earlier place.
    latest = {version.place: version for version in versions}
    for place in dict.fromkeys(version.place for version in reversed(versions)):
        if finding := _in_place(code, latest[place], versions):
            return finding
    # A shared file from another system may spell the path in another letter case or Unicode form.
    last = versions[-1]
    respelt = last._replace(path=code.index.path_of(last.path))
    if respelt != last and (finding := _in_place(code, respelt, versions)):
        return finding._replace(followed=True)
    return _elsewhere(code, versions)


def _in_place(code: Tree, version: Version, versions: Versions) -> Finding | None:
    path, symbol = version.path, version.symbol
    if version.whole_file:
        there = _folder_is_there(code, version) if version.extent == "folder" else code.exists(path)
        return Finding("fresh", path, None) if there else _not_checked_out(code, version)
    file = code.file(path)
    if file is None:
        return _not_checked_out(code, version)
    if file.source.skipped:
        return Finding("unknown", path, symbol, reason=f"the file is not read: {file.source.skipped}")
    if symbol not in file.named and _is_lfs_pointer(file):
        return Finding("unknown", path, symbol, reason="only its Git LFS pointer is checked out")
    if symbol is None:
        return judge_passage(code, file, versions)
    if symbol in file.named and _is_in_conflict(file, symbol):
        return Finding("unknown", path, symbol, reason="a merge conflict begins where it seems to end")
    if finding := find_symbol(code, file, version, versions):
        return _unless_displaced(code, file, version, finding) if finding.verdict == "drifted" else finding
    if not file.source.parsed or _seems_defined(file, version, symbol.rpartition(".")[2]):
        return Finding("unknown", path, symbol, reason="the file could not be parsed")
    return None


def find_symbol(code: Tree, file: ParsedFile, version: Version, versions: Versions) -> Finding | None:
    """Find a version's symbol in the file and judge it fresh or drifted. Return None if it is not there."""
    symbol, findings = version.symbol or "", []
    if symbol in file.named:
        if _is_confirmed(code, file, file.text_of(symbol), versions):
            return Finding("fresh", file.path, symbol, file.span_of(symbol), file.text_of(symbol))
        findings.append(
            Finding("drifted", file.path, symbol, file.span_of(symbol), code.parser.own_text(file, symbol))
        )
    # An older release knew fewer kinds of parent, and a large data file's outline lacks some of its keys.
    may_be_unlisted = not version.surroundings or (
        not findings and version.surroundings.partition(" ")[0] == "key"
    )
    if may_be_unlisted and symbol.rpartition(".")[2] in file.source.text:
        for first, last, text in code.parser.excerpts(file, symbol):
            findings.append(Finding("drifted", file.path, symbol, (first, last), text))
    for finding in findings:
        if _is_confirmed(code, file, finding.text, versions):
            return finding._replace(verdict="fresh")
    return findings[0] if findings else None


def _unless_displaced(code: Tree, file: ParsedFile, version: Version, finding: Finding) -> Finding:
    from palace_core.memory.anchors.successors import displaced_to

    if version.symbol in file.named and (name := displaced_to(code, file, version)):
        return Finding(
            "drifted", file.path, name, file.span_of(name), code.parser.own_text(file, name), followed=True
        )
    return finding


def _folder_is_there(code: Tree, version: Version) -> bool:
    """Whether a folder still holds a file of the project. Ignored files such as caches do not count."""
    if any(code.exists(f"{version.path}/{name}") for name in version.text.split("\n") if name):
        return True
    return code.exists(version.path) and code.has_folder(version.path)


def _not_checked_out(code: Tree, version: Version) -> Finding | None:
    reason = code.why_absent(version.path)
    return Finding("unknown", version.path, version.symbol, reason=reason) if reason else None


def _is_lfs_pointer(file: ParsedFile) -> bool:
    return file.source.text.startswith("version https://git-lfs") and "\noid sha256:" in file.source.text


def _is_confirmed(code: Tree, file: ParsedFile, text: str, versions: Versions) -> bool:
    texts = [version.text for version in reversed(versions) if version.text]
    return text in texts or any(code.parser.same(file.source.language, old, text) for old in texts)


def _is_in_conflict(file: ParsedFile, symbol: str) -> bool:
    """Whether a conflict marker follows the symbol. The parser may have cut the definition short there."""
    if file.named[symbol][0].kind == "heading" or f"\n{_CONFLICT}" not in file.source.text:
        return False
    _, last = file.span_of(symbol)
    return next(filter(str.strip, file.lines[last:]), "").startswith(_CONFLICT)


def _seems_defined(file: ParsedFile, version: Version, name: str) -> bool:
    """Whether the symbol's `def name` is still in the file, where a syntax error may hide it."""
    if any(symbol.name == name for symbol in file.source.symbols) or name not in file.source.text:
        return False
    word = rf"{re.escape(name)}\b"
    head = re.search(rf"^[ \t]*+(\w.{{0,200}}?\b{word})", version.text, re.MULTILINE)
    found = head and re.search(rf"^[ \t]*+{re.escape(head[1])}\b", file.source.text, re.MULTILINE)
    if not found:
        return False
    before = file.source.text[: found.start()]
    return before.rfind("/*") <= before.rfind("*/")  # and not because it was commented out


def judge_passage(code: Tree, file: ParsedFile, versions: Versions) -> Finding | None:
    """Judges a block or a range in this file against all its confirmed versions."""
    from palace_core.memory.anchors.passages import find_passage

    found = find_passage(code, file, versions)
    if found is None:
        return None
    verdict: Verdict = "fresh" if found.unchanged else "drifted"
    reason = "it is nested differently, or commented out" if found.renested else ""
    return Finding(verdict, file.path, None, found.lines, file.text(*found.lines), reason)


def _elsewhere(code: Tree, versions: Versions) -> Finding:
    from palace_core.memory.anchors.successors import follow

    if versions[-1].surroundings == UNTRACKED:
        return Finding("unknown", *versions[-1][:2], reason="git did not track its file when it was shared")
    best = None
    for version in versions[::-1][:_VERSIONS_FOLLOWED]:
        successor = follow(code, version)
        finding = successor and _followed(code, successor, version, versions)
        if finding and version.extent == ROUTE and finding.path != version.path:
            reason = f"moved from {version.path}, and its URL comes from its path"
            finding = finding._replace(verdict="drifted", reason=reason)
        if finding and (best is None or finding.verdict == "fresh"):
            best = finding._replace(followed=True)
            if best.verdict == "fresh":
                break
    if best:
        return best
    path, symbol = versions[-1][:2]
    if not code.prepare():
        return Finding(
            "unknown", path, symbol, reason="it is not in its place, and a scan is still under way"
        )
    what = "file" if not code.exists(path) else "symbol" if symbol else "passage"
    what = "folder" if versions[-1].extent == "folder" else what
    return Finding("orphaned", path, symbol, reason=f"the {what} is gone")


def _followed(code: Tree, successor: "Successor", version: Version, versions: Versions) -> Finding | None:
    path, symbol, unchanged = successor
    if version.whole_file:
        return Finding("fresh", path, None)
    file = code.file(path)
    if file is None or symbol is None:
        return judge_passage(code, file, versions) if file else None
    text = code.parser.own_text(file, symbol)
    # A move that is only likely is never fresh, even with this version's very code.
    others = tuple(other for other in versions if other.text != version.text)
    verdict: Verdict = "fresh" if unchanged or _is_confirmed(code, file, text, others) else "drifted"
    return Finding(verdict, path, symbol, file.span_of(symbol), text)
