"""Learnings, sessions and changes as a model is told them: a line each, and a learning with its verdict."""

from collections.abc import Iterable

from palace_core.learning import Anchor, Learning
from palace_core.sessions.records import FileChange, Session
from palace_core.text import one_line, shorten

_WIDTH = 400
_MOST_ANCHORS = 3


def describe(subject: Learning | Iterable[Learning] | Session | FileChange, width: int = _WIDTH) -> str:
    """A line for an agent to read. Several learnings get a line each, then advice if any has drifted."""
    if isinstance(subject, Session):
        return _session(subject)
    if isinstance(subject, FileChange):
        return _change(subject)
    if isinstance(subject, Learning):
        return note(subject, width)
    learnings = list(subject)
    lines = [note(learning, width) for learning in learnings]
    if any(learning.verdict == "drifted" for learning in learnings):
        lines.append("Drifted: the code changed since. review_learning confirms, edits or retires one.")
    return "\n".join(lines)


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


def _change(change: FileChange) -> str:
    """`path: changed a, b; added c (edited by …)`."""
    parts = [
        f"{verb} {some(names, 6)}"
        for verb, names in (("changed", change.changed), ("added", change.added), ("removed", change.removed))
        if names
    ]
    what = "deleted" if change.deleted else "; ".join(parts) or "changed outside its symbols"
    who = f" (edited by {some(map(_session, change.editors), 2)})" if change.editors else ""
    return f"{change.path}: {what}{who}"


def _session(session: Session) -> str:
    goal = f', working on "{shorten(session.goal, 120)}"' if session.goal else ""
    return f"{session.agent} session {session.id}{goal}"


def some(items: Iterable[str], most: int) -> str:
    listed = list(items)
    return ", ".join(listed[:most]) + f" and {len(listed) - most} more" * (len(listed) > most)


def _place(anchor: Anchor) -> str:
    return (
        f"{anchor.label} ({anchor.change})" if anchor.change and anchor.verdict != "fresh" else anchor.label
    )
