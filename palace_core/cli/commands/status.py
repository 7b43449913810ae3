"""`palace status`."""

import argparse
import time

from palace_core import DocCheck, LearningCounts, Session, Status
from palace_core.cli.output import Output, Part, Styled
from palace_core.cli.workspace import open_with_notices
from palace_core.errors import ConfigError, StorageError
from palace_core.files import network_notice
from palace_core.learning import IN_DOUBT
from palace_core.record import fields_of
from palace_core.text import plural

_DOCS_WITHIN = 0.5  # seconds; what is left of the check is taken up by the next call


def configure(parser: argparse.ArgumentParser) -> None:
    """Add nothing, since `status` has no arguments of its own."""


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        status = palace.status()
        try:
            counts, active = (
                palace.learnings.counts(refresh=False),
                palace.sessions.list(active=True, limit=None),
            )
        except StorageError as error:
            out.warn(str(error))
            counts, active = None, ()
        settings = None
        try:
            settings = palace.settings()
            docs = palace.verify_docs(within=_DOCS_WITHIN, refresh=False) if status.complete else None
        except ConfigError as error:
            out.warn(str(error))
            docs = None
    if notice := network_notice(palace.root):
        out.warn(notice)
    for problem in status.problems:
        out.warn(str(problem))
    if out.json:
        counted = docs and {"documents": docs.documents, "broken": docs.broken, "complete": docs.complete}
        out.document(
            fields_of(status)
            | {"languages": dict(status.languages), "learnings": counts, "active_sessions": active}
            | {"docs": counted, "settings": settings}
        )
    else:
        out.line(Styled(status.name, "bold"), Styled(f"  {status.root}", "dim"))
        rows = [*_rows(status), *_memory_rows(counts, active), *_docs_rows(docs)]
        out.table(((Styled(label, "dim"), value) for label, value in rows), indent="  ")
    return 0


def _rows(status: Status) -> list[tuple[str, Part]]:
    rows: list[tuple[str, Part]] = [("Index", _freshness(status))]
    if status.files or status.scanned_at:
        skipped = f"; {status.skipped:,} skipped (`palace why` lists them)" if status.skipped else ""
        rows += [
            ("Files", f"{status.files:,} with {plural(status.symbols, 'symbol')}{skipped}"),
            ("Languages", ", ".join(f"{name} {count:,}" for name, count in status.languages[:6])),
        ]
    if status.scanned_at:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(status.scanned_at))
        rows.append(("Updated", f"{when}; {status.index_size / 1e6:,.1f} MB"))
    if status.rooms:
        rows.append(("Rooms", f"{status.rooms}{', derived from the tree' if status.derived_rooms else ''}"))
    return [*rows, ("Playbooks", str(status.playbooks))]


def _memory_rows(counts: LearningCounts | None, active: tuple[Session, ...]) -> list[tuple[str, Part]]:
    if counts is None:
        return [("Learnings", Styled("cannot be read", "red"))]
    text = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.by_verdict.items() if count)
    text = text or "none; `palace learn TEXT` records one"
    text += f"; {counts.shared:,} shared" if counts.shared else ""
    stale = next((verdict for verdict in IN_DOUBT if counts.by_verdict[verdict]), None)
    rows: list[tuple[str, Part]] = [
        ("Learnings", Styled(f"{text} (`palace recall --verdict {stale}`)", "yellow") if stale else text)
    ]
    if active:
        rows.append(
            (
                "Sessions",
                f"{len(active):,} active: {', '.join(sorted({session.agent for session in active}))}",
            )
        )
    return rows


def _docs_rows(docs: DocCheck | None) -> list[tuple[str, Part]]:
    if docs is None or (docs.complete and not docs.documents):
        return []
    if docs.broken:
        broken = f"{'' if docs.complete else 'at least '}{plural(docs.broken, 'broken reference')}"
        return [("Docs", Styled(f"{broken} (`palace verify --docs`)", "yellow"))]
    if not docs.complete:
        return [("Docs", "no broken references so far; not fully checked (`palace verify --docs`)")]
    return [("Docs", f"{plural(docs.documents, 'document')}, no broken references")]


def _freshness(status: Status) -> Styled:
    if status.fresh:
        return Styled("✓ up to date", "green")
    if status.complete:
        return Styled(f"● {status.stale:,} stale; the next search or `palace scan` takes them in", "yellow")
    return Styled(
        f"{'incomplete' if status.files else 'not built yet'}; run `palace scan` or search", "yellow"
    )
