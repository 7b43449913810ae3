"""Judging a whole learning, and making its public record."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace_core.changes.trees import Tree
from palace_core.diffs import hunks, indented_like
from palace_core.learning import IN_DOUBT, Anchor, Extent, Learning
from palace_core.memory.anchors.stored_secrets import remasked
from palace_core.memory.anchors.unreadable import why_unreadable
from palace_core.memory.anchors.verdicts import Finding, judge, overall
from palace_core.memory.storage.documents import StoredLearning, Version, Versions
from palace_core.secrets import MASK
from palace_core.text import plural

if TYPE_CHECKING:
    from palace_core.memory.anchors.constants import ConstantChange

_VERSIONS_COMPARED = 3
_CONSTANTS_NAMED = 3


class Judgement:
    """A stored learning with its verdict. Diffs are expensive, so only `learning` computes them."""

    def __init__(self, stored: StoredLearning, origin: str, code: Tree | None) -> None:
        self.stored = stored
        self.origin = origin
        self.code = code
        self.findings = [_judged(code, versions) for versions in stored.anchors] if code else []
        if code and any(_may_differ_by_masks(code, finding) for finding in self.findings):
            self.stored = remasked(code.root, stored)
            if self.stored != stored:
                self.findings = [_judged(code, versions) for versions in self.stored.anchors]
        self.verdict = overall(finding.verdict for finding in self.findings)

    def rooms(self) -> set[str]:
        rooms = {self.stored.scope_path} if self.stored.scope == "room" else set()
        if self.code:
            rooms.update(self.code.floor_plan.room_of(finding.path) for finding in self.findings)
        return rooms

    def paths(self) -> set[str]:
        """Return the files that hold the learning's code and its changed constants today."""
        constants = [change.today for finding in self.findings for change in finding.constants]
        return {finding.path for finding in self.findings} | {
            constant.path for constant in constants if constant
        }

    def learning(self, *, repeated: bool = False) -> Learning:
        stored, code = self.stored, self.code
        pairs = zip(self.findings, stored.anchors, strict=False)
        anchors = tuple(_anchor(code, finding, versions) for finding, versions in pairs) if code else ()
        changed = [anchor for anchor in anchors if anchor.verdict != "fresh"]
        return Learning(
            id=stored.id,
            content=stored.content,
            confidence=stored.confidence,
            kind=stored.kind,
            verdict=self.verdict,
            anchors=anchors,
            scope=stored.scope,
            scope_path=stored.scope_path,
            author=stored.author,
            origin=self.origin,
            project=stored.project,
            session=stored.session,
            created_at=stored.created_at,
            updated_at=stored.updated_at,
            retired=stored.retired,
            unreviewed=stored.unreviewed,
            repeated=repeated,
            minor=bool(changed) and all(anchor.minor_kinds for anchor in changed),
        )


def _judged(code: Tree, versions: Versions) -> Finding:
    finding = judge(code, versions)
    if finding.verdict in IN_DOUBT and (reason := why_unreadable(code.root, versions[-1], finding.path)):
        return Finding("unknown", finding.path, finding.symbol, reason=reason)
    return finding


def _may_differ_by_masks(code: Tree, finding: Finding) -> bool:
    file = code.file(finding.path) if finding.verdict in IN_DOUBT else None
    return file is not None and MASK in file.source.text


def _anchor(code: Tree, finding: Finding, versions: Versions) -> Anchor:
    latest = versions[-1]
    first, last = finding.lines or (None, None)
    renamed = (finding.symbol or "").rpartition(".")[2] != (latest.symbol or "").rpartition(".")[2]
    changes = [f"{'renamed' if renamed else 'moved'} from {latest.place}"] if finding.followed else []
    diff, added, removed = "", 0, 0
    if finding.verdict in IN_DOUBT and not latest.whole_file:
        olds = [version.text for version in versions] if finding.text else [latest.text]
        diff, added, removed = _nearest_diff(olds, finding.text, first or latest.line or 1)
        if finding.verdict == "drifted" and diff:
            changes.append(
                f"{plural(added, 'line')} added, {removed:,} removed" if latest.text else "never confirmed"
            )
    if finding.constants:
        if any(
            code.parser.same(_language(code, finding), version.text, finding.text) for version in versions
        ):
            diff, added, removed, changes = "", 0, 0, changes[: finding.followed]
        for change in finding.constants:
            hunk, more, fewer = _constant_diff(change)
            diff, added, removed = f"{diff}\n{hunk}".strip("\n"), added + more, removed + fewer
        changes.append(_describe_constants(finding.constants))
    may_be_minor = (
        finding.verdict == "drifted"
        and bool(diff)
        and not finding.reason
        and not finding.constants
        and not (finding.followed and renamed)
    )
    return Anchor(
        path=finding.path,
        symbol=finding.symbol,
        verdict=finding.verdict,
        line_start=first,
        line_end=last,
        moved_from=latest.place if finding.followed else None,
        change=finding.reason or "; ".join(changes),
        diff=diff,
        extent=_extent(latest),
        added=added,
        removed=removed,
        minor_kinds=_minor_kinds(code, finding, versions) if may_be_minor else (),
    )


def _language(code: Tree, finding: Finding) -> str:
    file = code.file(finding.path)
    return file.source.language if file else ""


def _describe_constants(changes: "Sequence[ConstantChange]") -> str:
    names = ", ".join(change.confirmed.symbol for change in changes[:_CONSTANTS_NAMED])
    if len(changes) > _CONSTANTS_NAMED:
        names += f" and {len(changes) - _CONSTANTS_NAMED} more"
    if len(changes) > 1:
        return f"the constants {names} changed"
    return f"the constant {names} {'changed' if changes[0].today else 'is gone'}"


def _constant_diff(change: "ConstantChange") -> tuple[str, int, int]:
    """Returns a constant's diff, with its place in each hunk's header, and the lines added and removed."""
    old, new = (
        f"{constant.text}  (= {constant.implied})" if constant.implied else constant.text
        for constant in (change.confirmed, change.today or change.confirmed._replace(text="", implied=""))
    )
    diff, added, removed = _nearest_diff([old], new, change.line)
    place = (change.today or change.confirmed).place
    return (
        "\n".join(f"{line} {place}" if line.startswith("@@") else line for line in diff.split("\n")),
        added,
        removed,
    )


def _extent(version: Version) -> Extent:
    if version.symbol:
        return "symbol"
    if version.whole_file:
        return "folder" if version.extent == "folder" else "file"
    return "range" if version.extent == "range" else "block"


def _minor_kinds(code: Tree, finding: Finding, versions: Versions) -> tuple[str, ...]:
    """Return the kinds of minor change since a recent confirmed version. Empty if the change is not minor."""
    file = code.file(finding.path)
    for version in versions[::-1][:_VERSIONS_COMPARED]:
        whole = bool(version.symbol) or version.extent == "block"
        if (
            file
            and version.text
            and (kinds := code.parser.minor_kinds(file, version.text, finding.text, whole=whole))
        ):
            return kinds
    return ()


def _nearest_diff(olds: list[str], new: str, first_line: int) -> tuple[str, int, int]:
    """Returns the shortest diff from any of the old texts, and how many lines it adds and removes."""

    def diff_from(old: str) -> tuple[str, int, int]:
        before, after = (text.split("\n") if text else [] for text in (old, new))
        lines = hunks(indented_like(before, after), after, first_line, like_git=False)
        signs = [line[0] for line in lines]
        return "\n".join(lines), signs.count("+"), signs.count("-")

    return min(map(diff_from, reversed(olds)), key=lambda diff: diff[1] + diff[2])
