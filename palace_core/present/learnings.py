"""What is said of a learning: its verdict, its facts, and what happened to its code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace_core.location import Location
from palace_core.present.parts import Row, Section, Span, Tone, name, quote, spans, words
from palace_core.text import shorten

if TYPE_CHECKING:
    from palace_core.learning import Anchor, Commit, Learning

VERDICT_TONES: dict[str, Tone] = {
    "fresh": "good",
    "drifted": "warn",
    "orphaned": "bad",
    "unanchored": "muted",
    "unknown": "warn",
    "retired": "muted",
}
_LOW_CONFIDENCE = 0.6
_BRIEF = 70  # characters of a learning's text, in a row that has one line


def learnings_section(learnings: Sequence[Learning], title: str = "Learnings") -> Section:
    return Section("learnings", title, [learning_row(learning) for learning in learnings])


def learning_row(learning: Learning, *, diffs: bool = False) -> Row:
    """Return the verdict, the id and the facts, with the text and the anchors as details."""
    text = [Row((quote(line, "plain"),)) for line in learning.content.split("\n")]
    anchors = [anchor_row(learning, anchor, diff=diffs) for anchor in learning.anchors]
    heading = (status(learning), Span(learning.id, "id"), *facts(learning))
    return Row(heading, item=learning, details=(*text, *anchors))


def brief_learning_row(learning: Learning) -> Row:
    text = quote(shorten(learning.content, _BRIEF), "plain")
    return Row((status(learning), Span(learning.id, "id"), text), item=learning)


def status(learning: Learning) -> Span:
    verdict = "retired" if learning.retired else learning.verdict
    return Span(verdict, "status", VERDICT_TONES[verdict])


def facts(learning: Learning) -> tuple[Span, ...]:
    """Return a learning's labels, such as confidence and origin. Muted ones may be dropped for space."""
    is_doubted = learning.confidence < _LOW_CONFIDENCE
    return spans(
        words(f"minor drift: {', '.join(learning.minor_kinds)}", "plain") if learning.minor else None,
        words("unconfirmed", "warn") if learning.unreviewed else None,
        words(f"confidence {learning.confidence:g}", "warn" if is_doubted else "muted"),
        words(learning.kind, "plain") if learning.kind != "learning" else None,
        quote(f"room {learning.scope_path}") if learning.scope == "room" else None,
        _origin(learning),
    )


def anchor_row(learning: Learning, anchor: Anchor, *, diff: bool = False) -> Row:
    """Return where an anchor is and how it changed, with the causes as details."""
    if anchor.symbol:
        where = str(Location.at(anchor.path, anchor.line_start))
    elif anchor.extent == "folder":
        where = anchor.label
    else:
        where = str(Location.at(anchor.path, anchor.line_start, anchor.line_end))
    change = quote(f"({anchor.change})", VERDICT_TONES[anchor.verdict]) if anchor.change else None
    return Row(
        spans(words("at"), Span(where, "place"), name(anchor.symbol), change),
        Location.at(anchor.path, anchor.line_start, symbol=anchor.symbol) if is_here(learning) else None,
        anchor,
        cause_rows(anchor),
        anchor.diff if diff else "",
    )


def cause_rows(anchor: Anchor) -> tuple[Row, ...]:
    """Return rows for an anchor's possible successors, and for the commits that changed its code."""
    rows = [Row((words("perhaps now"), Span(successor, "place"))) for successor in anchor.successors]
    if anchor.uncommitted:
        subject = "part of the change" if anchor.commits else "the change"
        rows.append(Row((words(f"{subject} is uncommitted"),)))
    return (*rows, *map(commit_row, anchor.commits))


def commit_row(commit: Commit) -> Row:
    subject = quote(f'"{shorten(commit.subject, 100)}"', "plain")
    author = quote(f"by {shorten(commit.author, 40)} on {commit.date[:10]}")
    return Row((Span(commit.id[:8], "id"), subject, author), item=commit)


def main_anchor(learning: Learning) -> Anchor | None:
    """Return the first anchor that is not fresh, or else the first."""
    changed = (anchor for anchor in learning.anchors if anchor.verdict != "fresh")
    return next(changed, learning.anchors[0] if learning.anchors else None)


def is_here(learning: Learning) -> bool:
    """Return whether a learning's anchors are in this workspace."""
    return learning.origin in ("local", "shared")


def _origin(learning: Learning) -> Span | None:
    if is_here(learning):
        return words("shared") if learning.origin == "shared" else None
    if learning.origin != "personal":
        return quote(f"linked from {learning.origin}", "plain")
    return quote(f"personal, from {learning.project}" if learning.project else "personal", "plain")
