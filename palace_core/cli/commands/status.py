"""`palace status`."""

import argparse
import time

from palace_core.cli.opening import open_palace
from palace_core.cli.output import Output, Part, Styled, fields_of
from palace_core.index.inspection import Status
from palace_core.text import plural


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        status = palace.status()
    for problem in status.problems:
        out.warn(str(problem))
    if out.json:
        out.document(fields_of(status) | {"languages": dict(status.languages)})
    else:
        out.line(Styled(status.name, "bold"), Styled(f"  {status.root}", "dim"))
        out.table(((Styled(label, "dim"), value) for label, value in _rows(status)), indent="  ")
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


def _freshness(status: Status) -> Styled:
    if status.fresh:
        return Styled("✓ fresh", "green")
    if status.complete:
        return Styled(f"● {status.stale:,} stale; the next search or `palace scan` takes them in", "yellow")
    return Styled(
        f"{'incomplete' if status.files else 'not built yet'}; run `palace scan` or search", "yellow"
    )
