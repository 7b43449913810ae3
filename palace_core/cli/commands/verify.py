"""`palace verify`."""

import argparse

from palace_core import Palace, Verification
from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import location, open_with_notices
from palace_core.errors import InputError
from palace_core.record import fields_of
from palace_core.text import plural

STALE = 1
_COLOURS = {"added": "green", "modified": "yellow", "deleted": "red"}
_LISTED = 100
_MOST_WARNINGS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    depth = parser.add_mutually_exclusive_group()
    depth.add_argument(
        "--fast", action="store_true", help="hash only files whose size or times changed (default)"
    )
    depth.add_argument("--strict", action="store_true", help="hash every file")
    parser.add_argument("--diff", metavar="RANGE", help="check only the files that a git range changed")
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument(
        "--learnings", action="store_true", help="check the shared learnings against the code instead"
    )
    subject.add_argument(
        "--docs", action="store_true", help="check what the repository's documents name instead"
    )
    parser.add_argument("--fix", action="store_true", help="with --docs, rewrite the unambiguous moves")


def run(args: argparse.Namespace, out: Output) -> int:
    if args.docs and args.diff is not None:
        raise InputError("--docs checks every document. For what a range broke, use `palace review --check`.")
    if args.fix and not args.docs:
        raise InputError("--fix rewrites documents. Use it as `palace verify --docs --fix`.")
    with open_with_notices(args, out) as palace:
        if args.docs:
            return _check_docs(palace, args.fix, out)
        if args.learnings:
            return _check_learnings(palace, args.diff, out)
        checked = palace.verify(strict=args.strict, diff=args.diff)
        if out.json:
            out.document(checked)
        else:
            _show(palace, checked, out)
    return 0 if checked.fresh else STALE


def _check_docs(palace: Palace, fix: bool, out: Output) -> int:
    from palace_core.present.docs import docs_report

    fixed = palace.fix_docs() if fix else None
    check = fixed.check if fixed else palace.verify_docs()
    if out.json:
        out.document(fields_of(check) | ({"fixed": fixed.fixed, "diff": fixed.diff} if fixed else {}))
    else:
        if fixed and fixed.fixed:
            out.diff(fixed.diff, indent="")
            out.line(Styled("✓ fixed", "bold green"), f"  {plural(len(fixed.fixed), 'reference')}")
            out.line()
        drawing, report = Drawing(palace, out), docs_report(check, offer_fix=not fix)
        if warnings := report.section("never"):
            drawing.section(warnings, _MOST_WARNINGS, "--json lists them all")
        drawing.report(
            report._replace(sections=tuple(part for part in report.sections if part is not warnings))
        )
    return 0 if check.fresh else STALE


def _check_learnings(palace: Palace, diff: str | None, out: Output) -> int:
    check = palace.learnings.verify(diff)
    if out.json:
        out.document(check)
        return 0 if check.fresh else STALE
    for learning in (*check.learnings, *check.unknown):
        Drawing(palace, out).learning(learning, diffs=True)
        if learning.id in check.already_drifted:
            out.line(Styled("  It had already drifted before this range.", "yellow"))
        out.line()
    for problem in check.broken:
        out.line(Styled("✗ broken", "red"), "  ", problem)
    checked = plural(check.checked, "shared learning")
    if check.fresh:
        unknown = f", {len(check.unknown):,} of them in code that cannot be read" if check.unknown else ""
        out.line(Styled("✓ ok", "bold green"), f"  {checked} checked{unknown}")
        if not check.checked:
            out.note("Private learnings are not checked: `palace recall --verdict drifted` lists those.")
    elif check.learnings:
        step = "Use `palace learnings confirm`, `edit` or `retire`, and commit the file."
        out.line(Styled("✗ needs work", "bold red"), f"  {len(check.learnings):,} of {checked}. {step}")
    return 0 if check.fresh else STALE


def _show(palace: Palace, checked: Verification, out: Output) -> None:
    if checked.fresh:
        out.line(Styled("✓ up to date", "bold green"), f"  {plural(checked.checked, 'file')} checked")
    elif not checked.complete:
        cause = "the last scan did not finish" if palace.revision() else "there is no index"
        out.line(Styled("✗ stale", "bold red"), f"  {cause}. Run `palace scan`.")
    else:
        shown = checked.changes[:_LISTED]
        out.table(
            (Styled(change.status, _COLOURS[change.status]), location(palace, change.path))
            for change in shown
        )
        if len(checked.changes) > _LISTED:
            out.line(Styled(f"and {len(checked.changes) - _LISTED:,} more; --json lists them all", "dim"))
        out.line(
            Styled("✗ stale", "bold red"),
            f"  {plural(len(checked.changes), 'file')} changed. Run `palace scan`.",
        )
