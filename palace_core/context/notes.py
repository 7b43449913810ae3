"""Learnings, sessions and changes as a model is told them: a line each, and a learning with its verdict."""

from collections.abc import Iterable

from palace_core.learning import Anchor, Learning
from palace_core.sessions.records import FileChange, Session
from palace_core.text import one_line, shorten

_WIDTH = 400
_MOST_ANCHORS = 3
_MOST_COMMITS = 3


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
    drifted = [learning for learning in learnings if learning.verdict == "drifted"]
    if not all(learning.minor for learning in drifted):
        lines.append(
            "Drifted: the code changed since; search for the id to see how. "
            "review_learning confirms, edits or retires one."
        )
    if any(learning.minor for learning in drifted):
        lines.append("A minor drift left the code's behaviour alone, and needs no review.")
    return "\n".join(lines)


def note(learning: Learning, width: int = _WIDTH) -> str:
    """`- Its text [id; verdict; anchors]`. A text longer than `width` is cut."""
    content = shorten(learning.content, width)
    cut = content != " ".join(learning.content.split())
    verdict = f"minor drift: {', '.join(learning.minor_kinds)}" if learning.minor else learning.verdict
    facts = [learning.id, "retired" if learning.retired else verdict]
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
    if anchor.verdict == "fresh" or anchor.minor_kinds:
        return anchor.label
    facts = [anchor.change, *_causes(anchor)]
    return f"{anchor.label} ({'; '.join(filter(None, facts))})" if any(facts) else anchor.label


def _causes(anchor: Anchor) -> list[str]:
    """Only a learning that was asked for by its id has these."""
    commits = (
        f'{commit.id[:8]} "{shorten(commit.subject, 80)}" by {shorten(commit.author, 40)} '
        f"on {commit.date[:10]}"
        for commit in anchor.commits
    )
    return [
        "the change is uncommitted" * anchor.uncommitted,
        f"changed in {some(commits, _MOST_COMMITS)}" if anchor.commits else "",
        f"perhaps now {' or '.join(anchor.successors)}" if anchor.successors else "",
    ]
