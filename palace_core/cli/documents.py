"""How broken references in documents are shown."""

from collections.abc import Sequence

from palace_core import DocCheck, DocReference, Palace
from palace_core.cli.opening import location
from palace_core.cli.output import Output, Styled
from palace_core.text import plural, shorten

_COLOURS = {"gone": "red", "moved": "yellow", "never": "dim"}
_MOST_WARNINGS = 10


def show_check(palace: Palace, check: DocCheck, out: Output, *, offer_fix: bool) -> None:
    broken = [reference for reference in check.references if reference.status != "never"]
    never = [reference for reference in check.references if reference.status == "never"]
    if never:
        out.line(Styled("Warnings: not there, and no commit shows that they ever were", "dim"))
        show_references(palace, never[:_MOST_WARNINGS], out)
        if len(never) > _MOST_WARNINGS:
            out.line(Styled(f"and {len(never) - _MOST_WARNINGS:,} more; --json lists them all", "dim"))
        out.line()
    show_references(palace, broken, out)
    for note in check.notes:
        out.note(f"note: {note}")
    if check.fresh:
        verdict = Styled("✓ fresh", "bold green") if check.complete else Styled("? partly checked", "yellow")
        out.line(verdict, f"  {plural(check.checked, 'reference')} in {plural(check.documents, 'document')}")
        return
    documents = plural(len({reference.path for reference in broken}), "document")
    fixable = sum(reference.replacement is not None for reference in broken) if offer_fix else 0
    out.line()
    out.line(
        Styled("✗ out of date", "bold red"),
        f"  {plural(len(broken), 'broken reference')} in {documents}.",
        f" `palace verify --docs --fix` rewrites {fixable:,}." if fixable else "",
    )


def show_references(
    palace: Palace, references: Sequence[DocReference], out: Output, indent: str = ""
) -> None:
    """A line each, and under it the commit, unless that is the same as for the next."""
    for reference, following in zip(references, [*references[1:], None], strict=False):
        out.line(
            indent,
            Styled(f"{reference.status:5}  ", _COLOURS[reference.status]),
            location(palace, reference.path, reference.line),
            "  ",
            Styled(reference.text, "bold"),
            f" → {reference.now}" if reference.now else "",
        )
        if reference.commit and not (following and following.commit == reference.commit):
            commit = f"{indent}       in {reference.commit[:9]} {shorten(reference.subject, 90)}"
            out.line(Styled(commit, "dim"), crop=True)
