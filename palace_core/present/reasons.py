"""What is said of reasons, of a location's history, and of fixes that a change undoes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace_core.location import Location
from palace_core.present.learnings import commit_row
from palace_core.present.parts import Report, Row, Section, Span, Tone, place, quote, sections, spans, words
from palace_core.text import shorten

if TYPE_CHECKING:
    from palace_core.learning import Revision
    from palace_core.reason import History, Reason, UndoneFix

REASONS_TITLE = "Why it is like this"
LEARN_HINT = "`palace learn --reason COMMIT` or `--reason PATH:LINE` keeps one as a learning."
NO_COMMITS = "No commit has changed this. It is not committed yet."

_TONES: dict[str, Tone] = {"fix": "warn", "revert": "warn", "warning": "warn"}


def reasons_report(reasons: Sequence[Reason], notes: Sequence[str]) -> Report:
    """Return the report of reasons that `recall` shows after its learnings."""
    return Report(sections(reasons_section(reasons)), (*notes, LEARN_HINT) if reasons else tuple(notes))


def reasons_section(reasons: Sequence[Reason]) -> Section:
    return Section("reasons", REASONS_TITLE, [reason_row(reason) for reason in reasons])


def reason_row(reason: Reason) -> Row:
    """Return a reason's kind, place, source and author, with its text and its link as details."""
    label = reason.mark or reason.kind
    return Row(
        spans(
            Span(label, "status", _TONES.get(label, "plain")),
            place(reason.path, reason.line),
            *_credit(reason),
        ),
        Location.at(reason.path, reason.line),
        reason,
        _text_rows(reason),
    )


def undone_section(warnings: Sequence[UndoneFix]) -> Section:
    return Section("undone", "Fixes that this may undo", list(map(undone_row, warnings)), tone="warn")


def undone_row(warning: UndoneFix) -> Row:
    """Return where a fix's line was and who wrote it, with the reason and that line beneath."""
    reason = warning.reason
    return Row(
        spans(
            place(warning.path, warning.line),
            words(f"takes away the {reason.mark}", "warn"),
            *_credit(reason),
        ),
        Location.at(warning.path, warning.line),
        warning,
        _text_rows(reason),
        f"-{warning.text}",
    )


def undone_sentence(warning: UndoneFix) -> str:
    fix = f"the {warning.reason.mark} {warning.reason.source}"
    return f'The change takes away `{warning.text}`, which {fix} put there: "{reason_text(warning.reason)}"'


def reason_text(reason: Reason) -> str:
    """Return a reason's text as one paragraph."""
    subject, *passage = reason.text.split("\n\n")
    return " ".join([f"{subject.rstrip('.')}." if passage else subject, *passage])


def history_report(history: History, *, diffs: bool = False) -> Report:
    rows = [revision_row(revision)._replace(diff=revision.diff if diffs else "") for revision in history]
    empty = "No commit that changed this is known." if history.notes else NO_COMMITS
    return Report((Section("history", "Commits, newest first", rows, empty=empty),), history.notes)


def revision_row(revision: Revision) -> Row:
    status = Span(revision.change, "status", "good" if revision.change == "added" else "plain")
    source = (Row((words("from"), Span(revision.moved_from, "place"))),) if revision.moved_from else ()
    return Row((status, *commit_row(revision.commit).spans), item=revision, details=source)


def _credit(reason: Reason) -> tuple[Span, ...]:
    author = f"by {shorten(reason.author, 40)} on {reason.date[:10]}" if reason.date else ""
    return spans(Span(reason.source, "id") if reason.commit else None, quote(author))


def _text_rows(reason: Reason) -> tuple[Row, ...]:
    rows = [Row((quote(line, "plain"),)) for line in reason.text.split("\n") if line]
    return (
        (*rows, Row((quote(reason.link),))) if reason.link and reason.link not in reason.text else tuple(rows)
    )
