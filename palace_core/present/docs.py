"""What the check of docs says."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace_core.location import Location
from palace_core.present.parts import Report, Row, Section, Span, Tone, place, quote, sections, spans, words
from palace_core.text import plural, shorten

if TYPE_CHECKING:
    from palace_core.review.docs.records import DocCheck, DocReference

_TONES: dict[str, Tone] = {"gone": "bad", "moved": "warn", "never": "muted"}


def docs_report(check: DocCheck, *, offer_fix: bool = True) -> Report:
    broken = [reference for reference in check.references if reference.status != "never"]
    never = [reference for reference in check.references if reference.status == "never"]
    if check.fresh:
        verdict = verdict_span(fresh=True) if check.complete else Span("? partly checked", "status", "warn")
        summary = f"{plural(check.checked, 'reference')} in {plural(check.documents, 'document')}"
    else:
        verdict = verdict_span(fresh=False)
        documents = plural(len({reference.path for reference in broken}), "document")
        summary = f"{plural(len(broken), 'broken reference')} in {documents}."
        if offer_fix:
            summary += fix_advice(broken)
    warnings = "Warnings: not there, and no commit shows that they ever were"
    return Report(
        sections(
            Section("never", warnings, reference_rows(never), tone="muted"),
            Section("docs", "Broken references", reference_rows(broken), tone="bad"),
        ),
        check.notes,
        outcome=Row((verdict, words(summary, "plain"))),
    )


def verdict_span(*, fresh: bool) -> Span:
    """Return the outcome that ends a check."""
    return Span("✓ ok", "status", "good") if fresh else Span("✗ needs work", "status", "bad")


def fix_advice(references: Sequence[DocReference]) -> str:
    """Return advice, with a leading space, on how many references `--fix` can rewrite; "" if none."""
    fixable = sum(reference.replacement is not None for reference in references)
    return f" `palace verify --docs --fix` rewrites {fixable:,}." if fixable else ""


def reference_rows(references: Sequence[DocReference]) -> list[Row]:
    """Return a row for each reference. Of adjacent rows broken by one commit, only the last names it."""
    following = [reference.commit for reference in references[1:]]
    return [
        reference_row(reference, with_commit=reference.commit != next_commit)
        for reference, next_commit in zip(references, [*following, None], strict=False)
    ]


def reference_row(reference: DocReference, *, with_commit: bool = True) -> Row:
    details = []
    if reference.commit and with_commit:
        details.append(Row((quote(f"in {reference.commit[:9]} {shorten(reference.subject, 90)}"),)))
    return Row(
        spans(
            Span(reference.status, "status", _TONES[reference.status]),
            place(reference.path, reference.line),
            quote(f"{reference.text} → {reference.now}" if reference.now else reference.text, "plain"),
        ),
        Location.at(reference.path, reference.line),
        reference,
        tuple(details),
    )


def reference_sentence(reference: DocReference) -> str:
    """Return a sentence that says whether a document's reference is gone, has moved or never existed."""
    fates = {"gone": "is gone", "moved": f"has moved to {reference.now}", "never": "does not exist"}
    cause = f" since {reference.commit[:8]} ({reference.subject})" if reference.commit else ""
    return f"{reference.text} {fates[reference.status]}{cause}"
