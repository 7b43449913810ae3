"""Reports, learnings and sessions as compact plain text for a model: in MCP replies, packs and the hook."""

from collections.abc import Iterable, Sequence

from palace_core.learning import Anchor, Learning
from palace_core.present.learnings import cause_rows, facts, status
from palace_core.present.parts import Row, Section, first_few
from palace_core.present.reasons import REASONS_TITLE, reason_text
from palace_core.reason import Reason
from palace_core.sessions.records import FileChange, Session
from palace_core.text import one_line, shorten

_LEARNING_WIDTH = 400
_QUOTE_WIDTH = 120
_MOST_ANCHORS = 3
_MOST_CAUSES = 4
_MOST_REASONS = 3


def row_line(row: Row) -> str:
    """Return a row on one line, without its details."""
    texts = []
    for before, span in zip((None, *row.spans), row.spans, strict=False):
        if span.role == "name" and before and before.role == "place":  # the symbol that a line is in
            texts.append(f"({span.text})")
        elif span.role == "words" and row.spans[-1].role == "quote":  # keeps a mark apart from the code
            texts.append(f"[{span.text}]")
        else:
            texts.append(shorten(span.text, _QUOTE_WIDTH) if span.role == "quote" else span.text)
    return one_line(" ".join(texts))


def section_lines(section: Section, size: int, advice: str = "") -> list[str]:
    """Return a section in about `size` characters. `advice` says how to get the rows that do not fit.

    If they do not all fit, each file gets fewer rows, so that more of the files are named.
    """
    title = f"{section.title} ({section.tally})" if section.tally else section.title
    if not section.rows:
        return [section.empty]
    if section.folded:
        return [f"{title}, not listed."]
    by_file: dict[object, list[Row]] = {}
    for number, row in enumerate(section.rows):
        is_code = row.location and row.location.line and row.spans[0].role == "place"
        by_file.setdefault(row.location.path if is_code and row.location else number, []).append(row)
    for most in (len(section.rows), 5, 2, 1):
        blocks = fitting([_file_block(rows, most) for rows in by_file.values()], size)
        if len(blocks) == len(by_file):
            break
    left_out = len(section.rows) - sum(len(rows[:most]) for rows in list(by_file.values())[: len(blocks)])
    return [f"{title}:", *blocks, *([f"… and {left_out:,} more{advice}."] if left_out else [])]


def section_line(section: Section, size: int) -> str:
    """Return a section on one line of about `size` characters, without the text that its rows quote."""
    pointers = [" ".join(span.text for span in row.spans if span.role != "quote") for row in section.rows]
    return one_line(f"{section.title}: {first_few(pointers, len(fitting(pointers, size)))}")


def fitting(lines: Iterable[str], size: int) -> list[str]:
    """Return as many of the lines as fit in `size` characters, and at least the first."""
    shown: list[str] = []
    for line in lines:
        size -= len(line) + 1
        if size < 0 and shown:
            break
        shown.append(line)
    return shown


def describe(
    subject: Learning | Iterable[Learning] | Session | FileChange, width: int = _LEARNING_WIDTH
) -> str:
    """Return a line about a learning, session or file change, for an agent. Drifted learnings add advice."""
    if isinstance(subject, Session):
        return _session_line(subject)
    if isinstance(subject, FileChange):
        return _change_line(subject)
    if isinstance(subject, Learning):
        return learning_line(subject, width)
    learnings = list(subject)
    lines = [learning_line(learning, width) for learning in learnings]
    drifted = [learning for learning in learnings if learning.verdict == "drifted"]
    if not all(learning.minor for learning in drifted):
        lines.append(
            "Drifted: the code changed since; search for the id to see how. "
            "review_learning confirms, edits or retires one."
        )
    if any(learning.minor for learning in drifted):
        lines.append("A minor drift left the code's behaviour alone, and needs no confirming.")
    return "\n".join(lines)


def learning_line(learning: Learning, width: int = _LEARNING_WIDTH) -> str:
    """Return `- Its text [id; verdict; anchors]`. A text longer than `width` is cut."""
    content = shorten(learning.content, width)
    remarks = [learning.id]
    if learning.retired or not learning.minor:  # a minor drift is among the facts
        remarks.append(status(learning).text)
    remarks += [fact.text for fact in facts(learning) if fact.tone != "muted"]
    if learning.anchors:
        # What changed is what the reader has to check, so it must not be the part that is left out.
        anchors = sorted(learning.anchors, key=lambda anchor: anchor.verdict == "fresh")
        remarks.append(first_few(map(_anchor_text, anchors), _MOST_ANCHORS))
    if content != " ".join(learning.content.split()):
        remarks.append("search for the id to read all")
    return one_line(f"- {content} [{'; '.join(remarks)}]")


def reason_line(reason: Reason, width: int = _LEARNING_WIDTH) -> str:
    """Return `- Its text [kind and commit; date; place]`. A text longer than `width` is cut."""
    source = " ".join(filter(None, (reason.mark or reason.kind, reason.commit and reason.source)))
    remarks = filter(None, (source, reason.date[:10], f"{reason.path}:{reason.line}"))
    return one_line(f"- {shorten(reason_text(reason), width)} [{'; '.join(remarks)}]")


def reason_lines(reasons: Sequence[Reason], shown: str = "") -> list[str]:
    """Return the best reasons under a title, without the comments that the `shown` source has anyway."""
    lines = [reason_line(reason) for reason in not_in(shown, reasons)[:_MOST_REASONS]]
    return ["", f"{REASONS_TITLE}:", *lines] if lines else []


def not_in(source: str, reasons: Sequence[Reason]) -> list[Reason]:
    """Return the reasons without the comments that already appear in `source`."""
    return [
        reason
        for reason in reasons
        if reason.kind != "comment" or " ".join(reason.text.split()[:3]) not in source
    ]


def _file_block(rows: Sequence[Row], most: int) -> str:
    """Return the first rows of one file. Only the first of them spells out the path."""
    lines = [row_line(rows[0])]
    for row in rows[1:most]:
        lines.append("  " + row_line(row).removeprefix(row.location.path if row.location else ""))
    return "\n".join(lines)


def _anchor_text(anchor: Anchor) -> str:
    if anchor.verdict == "fresh" or anchor.minor_kinds:
        return anchor.label
    causes = first_few(map(row_line, cause_rows(anchor)), _MOST_CAUSES)
    history = "; ".join(filter(None, (anchor.change, causes)))
    return f"{anchor.label} ({history})" if history else anchor.label


def _change_line(change: FileChange) -> str:
    """Return `path: changed a, b; added c (edited by …)`."""
    parts = [
        f"{verb} {first_few(names, 6)}"
        for verb, names in (("changed", change.changed), ("added", change.added), ("removed", change.removed))
        if names
    ]
    summary = "deleted" if change.deleted else "; ".join(parts) or "changed outside its symbols"
    editors = f" (edited by {first_few(map(_session_line, change.editors), 2)})" if change.editors else ""
    return f"{change.path}: {summary}{editors}"


def _session_line(session: Session) -> str:
    goal = f', working on "{shorten(session.goal, 120)}"' if session.goal else ""
    return f"{session.agent} session {session.id}{goal}"
