"""A stored learning together with what became of its code, and the public record made from the two."""

from palace_core.memory.anchors.code import Code
from palace_core.memory.anchors.verdicts import Finding, judge, overall
from palace_core.memory.entries import Entry, Versions
from palace_core.memory.records import Anchor, Learning
from palace_core.text import plural


class Judged:
    """Diffs cost more than verdicts, so they wait for `learning`."""

    def __init__(self, entry: Entry, origin: str, code: Code | None) -> None:
        self.entry = entry
        self.origin = origin
        self.code = code
        self.findings = [judge(code, versions) for versions in entry.anchors] if code else []
        self.verdict = overall(finding.verdict for finding in self.findings)

    def rooms(self) -> set[str]:
        rooms = {self.entry.scope_path} if self.entry.scope == "room" else set()
        if self.code:
            rooms.update(self.code.floor_plan.room_of(finding.path) for finding in self.findings)
        return rooms

    def learning(self, *, repeated: bool = False) -> Learning:
        entry = self.entry
        return Learning(
            id=entry.id,
            content=entry.content,
            confidence=entry.confidence,
            kind=entry.kind,
            verdict=self.verdict,
            anchors=tuple(map(_anchor, self.findings, entry.anchors)),
            scope=entry.scope,
            scope_path=entry.scope_path,
            author=entry.author,
            origin=self.origin,
            project=entry.project,
            session=entry.session,
            created_at=entry.created_at,
            updated_at=entry.updated_at,
            retired=entry.retired,
            unreviewed=entry.unreviewed,
            repeated=repeated,
        )


def _anchor(finding: Finding, versions: Versions) -> Anchor:
    latest = versions[-1]
    first, last = finding.lines or (None, None)
    renamed = (finding.symbol or "").rpartition(".")[2] != (latest.symbol or "").rpartition(".")[2]
    changes = [f"{'renamed' if renamed else 'moved'} from {latest.place}"] if finding.followed else []
    diff = ""
    if finding.verdict in ("drifted", "orphaned") and not latest.whole_file:
        from palace_core.memory.anchors.diffs import nearest_diff

        olds = [version.text for version in versions] if finding.text else [latest.text]
        diff, added, removed = nearest_diff(olds, finding.text, first or latest.line or 1)
        if finding.verdict == "drifted":
            changes.append(
                f"{plural(added, 'line')} added, {removed:,} removed" if latest.text else "never confirmed"
            )
    change = finding.reason or "; ".join(changes)
    moved_from = latest.place if finding.followed else None
    return Anchor(finding.path, finding.symbol, finding.verdict, first, last, moved_from, change, diff)
