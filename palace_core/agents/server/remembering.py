"""The replies about learnings and sessions."""

from collections.abc import Sequence

from palace_core import Learning
from palace_core.agents.server.desk import Desk
from palace_core.context.notes import note, notes
from palace_core.errors import InputError
from palace_core.memory.entries import DEFAULT_CONFIDENCE

_MOST_RECALLED = 50


def get_session_context(desk: Desk, goal: str = "") -> str:
    session = desk.session()
    if session and goal.strip():
        desk.palace.sessions.set_goal(session, goal)
    return desk.palace.briefing(session)


def log_learning(
    desk: Desk,
    content: str,
    confidence: float = DEFAULT_CONFIDENCE,
    anchors: Sequence[str] = (),
    kind: str = "",
    scope: str = "",
    path: str = "",
) -> str:
    learning = desk.palace.learn(
        content,
        anchors=anchors,
        confidence=confidence,
        kind=kind or "learning",
        scope=scope or None,
        path=path or None,
        author=desk.agent,
        session=desk.session(),
    )
    if learning.repeated:
        return "\n".join(["This was known already:", *notes([learning], 120)])
    lines = [f"Saved as {learning.id}. {_anchoring(learning, inferred=not anchors)}"]
    if similar := desk.palace.learnings.similar(learning.id):
        lines += [
            "Nearly the same; if one is now redundant, retire it:",
            *(note(one, 200) for one in similar),
        ]
    return "\n".join(lines)


def review_learning(
    desk: Desk, id: str, action: str, content: str = "", anchors: Sequence[str] | None = None
) -> str:
    learnings = desk.palace.learnings
    if action == "edit":
        if not content.strip() and not anchors:
            raise InputError("An edit needs the corrected text as content, or new anchors.")
        learning = learnings.edit(id, content if content.strip() else None, anchors=anchors or None)
    elif content.strip() or anchors:
        raise InputError(f"{action} takes no content or anchors. To change those, use the action edit.")
    else:
        learning = learnings.confirm(id) if action == "confirm" else learnings.retire(id)
    desk.log("review", learning.id, action)
    outcome = {
        "confirm": f"Confirmed for today's code; confidence is {learning.confidence:g}.",
        "edit": "Edited.",
        "retire": f"Retired. `palace learnings restore {learning.id}` would bring it back.",
    }
    return f"{outcome[action]}\n{note(learning)}"


def recall(desk: Desk, query: str = "", limit: int = 10) -> str:
    found = desk.palace.recall(query, limit=min(limit, _MOST_RECALLED))
    return "\n".join(notes(found)) or "No learning matches."


def start(desk: Desk, agent: str = "", goal: str = "") -> str:
    """Sessions start by themselves, so this names the one that there is."""
    desk.agent = agent.strip() or desk.agent
    sessions = desk.palace.sessions
    session = desk.session() or sessions.start(desk.agent).id
    if goal.strip():
        sessions.set_goal(session, goal)
    return f"Session started. Its sessionId is {session}"


def log(desk: Desk, session: str, kind: str, target: str, outcome: str = "") -> str:
    activity = desk.palace.sessions.log(session, kind, target, outcome=outcome)
    return f"Logged {activity.kind} {activity.target} in session {activity.session}."


def end(desk: Desk, session: str, summary: str = "") -> str:
    return f"Session {desk.palace.sessions.end(session, summary).id} ended."


def _anchoring(learning: Learning, *, inferred: bool) -> str:
    if not learning.anchors:
        return "It is unanchored, so never checked. If it is about code, give anchors with review_learning."
    places = ", ".join(anchor.label for anchor in learning.anchors)
    return f"Anchored to {places}{', going by its text' * inferred}."
