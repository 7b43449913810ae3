"""Learnings, sessions and changes as a model is told them: a line each, and a learning with its verdict."""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace_core.text import one_line, shorten

if TYPE_CHECKING:
    from collections.abc import Iterable

    from palace_core.memory.records import Anchor, Learning
    from palace_core.sessions.records import FileChange, Session

_WIDTH = 400
_MOST_ANCHORS = 3
_MOST_DIFF_LINES = 40


def note(learning: Learning, width: int = _WIDTH) -> str:
    """`- Its text [id; verdict; anchors]`. A text longer than `width` is cut."""
    content = shorten(learning.content, width)
    cut = content != " ".join(learning.content.split())
    facts = [learning.id, "retired" if learning.retired else learning.verdict]
    if learning.anchors:
        # What changed is what the reader has to check, so it must not be the part that is left out.
        anchors = sorted(learning.anchors, key=lambda anchor: anchor.verdict == "fresh")
        facts.append(some(map(_place, anchors), _MOST_ANCHORS))
    if learning.confidence < 0.6:
        facts.append(f"confidence {learning.confidence:g}")
    if learning.unreviewed:
        facts.append("unreviewed")
    if learning.origin not in ("local", "shared"):
        facts.append(f"from {learning.project or learning.origin}")
    if cut:
        facts.append("search for the id to read all")
    kind = "" if learning.kind == "learning" else f"{learning.kind.capitalize()}: "
    return one_line(f"- {kind}{content} [{'; '.join(facts)}]")


def notes(learnings: Iterable[Learning], width: int = _WIDTH) -> list[str]:
    """A line for each, and what can be done about those that have drifted."""
    shown = list(learnings)
    lines = [note(learning, width) for learning in shown]
    if any(learning.verdict == "drifted" for learning in shown):
        lines.append("Drifted: the code changed since. review_learning confirms, edits or retires one.")
    return lines


def in_full(learning: Learning) -> list[str]:
    """Its whole text, and how its code has changed."""
    lines = notes([learning], len(learning.content))
    for anchor in learning.anchors:
        if diff := anchor.diff.splitlines():
            cut = ["… get_symbol shows today's code."] * (len(diff) > _MOST_DIFF_LINES)
            lines += [f"{anchor.label} since it was confirmed:", *diff[:_MOST_DIFF_LINES], *cut]
    return lines


def describe_change(change: FileChange) -> str:
    """`path: changed a, b; added c (edited by …)`."""
    parts = [
        f"{verb} {some(names, 6)}"
        for verb, names in (("changed", change.changed), ("added", change.added), ("removed", change.removed))
        if names
    ]
    what = "deleted" if change.deleted else "; ".join(parts) or "changed outside its symbols"
    who = f" (edited by {some(map(describe_session, change.editors), 2)})" if change.editors else ""
    return f"{change.path}: {what}{who}"


def describe_session(session: Session) -> str:
    goal = f', working on "{shorten(session.goal, 120)}"' if session.goal else ""
    return f"{session.agent} session {session.id}{goal}"


def some(items: Iterable[str], most: int) -> str:
    listed = list(items)
    return ", ".join(listed[:most]) + f" and {len(listed) - most} more" * (len(listed) > most)


def _place(anchor: Anchor) -> str:
    return (
        f"{anchor.label} ({anchor.change})" if anchor.change and anchor.verdict != "fresh" else anchor.label
    )
