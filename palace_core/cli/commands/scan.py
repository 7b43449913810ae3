"""`palace scan`."""

import argparse
import json
import sys
import time

from palace_core import Palace, ScanReport
from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import open_palace
from palace_core.errors import ConfigError
from palace_core.files import network_notice
from palace_core.record import fields_of
from palace_core.text import encoding_notice, plural


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--full", action="store_true", help="index every file again")
    parser.add_argument("--graph", action="store_true", help="also link every file, for symbol and impact")
    parser.add_argument("--watch", action="store_true", help="keep scanning as files are saved, until Ctrl-C")


def run(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        if notice := network_notice(palace.root):
            out.warn(notice)
        began = time.monotonic()
        report = palace.scan(full=args.full, graph=args.graph)
        if args.watch:
            _watch(palace, report, began, out, graph=args.graph)
        elif out.json:
            out.document(report)
        else:
            show_scan(report, began, out)
    return 0


def show_scan(report: ScanReport, began: float, out: Output) -> None:
    counts = {"added": report.added, "modified": report.modified, "deleted": report.deleted}
    changes = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count) or "no changes"
    skipped = f"; {report.skipped:,} skipped" if report.skipped else ""
    took = Styled(f" in {time.monotonic() - began:.1f} s", "dim")
    out.line(Styled("✓ ", "green"), f"{plural(report.files, 'file')} indexed ({changes}{skipped})", took)
    if report.unparsed:
        more = f" and {plural(len(report.unparsed) - 3, 'other file')}" if len(report.unparsed) > 3 else ""
        out.warn(
            f"Parsing or linking crashed or ran out of time on {', '.join(report.unparsed[:3])}{more}. "
            "The text is searched, but symbols or links are missing. `palace scan` tries parsing again, and "
            "`PALACE_DEBUG=1 palace scan --full --graph` shows any error."
        )
    for path, encoding in report.guessed_encodings[:3]:
        out.warn(f"{path} {encoding_notice(encoding)}.")
    if len(report.guessed_encodings) > 3:
        others = plural(len(report.guessed_encodings) - 3, "other file")
        out.warn(f"The encoding of {others} was guessed too. `palace scan --json` lists them.")


def _watch(palace: Palace, first: ScanReport, began: float, out: Output, *, graph: bool) -> None:
    def tell(report: ScanReport, began: float) -> None:
        if out.json:
            out.text(json.dumps(fields_of(report)))
        else:
            show_scan(report, began, out)
        sys.stdout.flush()

    tell(first, began)
    out.note("Watching for saves. Ctrl-C stops.")
    for _ in palace.watch():
        began = time.monotonic()
        try:
            report = palace.scan(graph=graph)
        except ConfigError as error:  # it is being edited, most likely
            out.warn(str(error))
            continue
        if report.added or report.modified or report.deleted:
            tell(report, began)
