"""The replies about learnings and sessions."""

from collections.abc import Sequence

from palace_core import Learning, describe
from palace_core.agents.server.client_session import ClientSession
from palace_core.errors import InputError
from palace_core.learning import DEFAULT_CONFIDENCE


def get_session_context(client: ClientSession, goal: str = "") -> str:
    client.set_goal(goal, replace=True)
    return client.palace.briefing(client.session())


def log_learning(
    client: ClientSession, content: str, anchors: Sequence[str] = (), confidence: float = DEFAULT_CONFIDENCE
) -> str:
    learning = client.palace.learn(
        content, anchors=anchors, confidence=confidence, author=client.agent, session=client.session()
    )
    if learning.repeated:
        return f"This was known already:\n{describe([learning], 120)}"
    lines = [f"Saved as {learning.id}. {_anchoring(learning, inferred=not anchors)}"]
    if similar := client.palace.learnings.similar(learning.id):
        lines.append("Nearly the same; if one is now redundant, retire it:")
        lines += [describe(other, 200) for other in similar]
    return "\n".join(lines)


def review_learning(
    client: ClientSession, id: str, action: str, content: str = "", anchors: Sequence[str] | None = None
) -> str:
    learnings = client.palace.learnings
    if action == "edit":
        if not content.strip() and not anchors:
            raise InputError("An edit needs the corrected text as content, or new anchors.")
        learning = learnings.edit(id, content if content.strip() else None, anchors=anchors or None)
    elif content.strip() or anchors:
        raise InputError(f"{action} takes no content or anchors. To change those, use the action edit.")
    else:
        learning = learnings.confirm(id) if action == "confirm" else learnings.retire(id)
    client.log("review", learning.id, action)
    outcome = {
        "confirm": f"Confirmed for today's code; confidence is {learning.confidence:g}.",
        "edit": "Edited.",
        "retire": f"Retired. `palace learnings restore {learning.id}` would bring it back.",
    }
    return f"{outcome[action]}\n{describe(learning)}"


def _anchoring(learning: Learning, *, inferred: bool) -> str:
    if not learning.anchors:
        return "It is unanchored, so never checked. If it is about code, give anchors with review_learning."
    places = "; ".join(anchor.coverage for anchor in learning.anchors)
    return f"Anchored to {places}, going by its text." if inferred else f"Anchored to {places}."
