"""The original tool's MCP calls, rewritten as ours. They work, and are not listed."""

from collections.abc import Mapping
from typing import Any

TOOL_NAMES = {
    "explore": "search_mind_palace",
    "explore_rooms": "list_rooms",
    "explore_context": "get_context",
    **dict.fromkeys(("explore_symbol", "explore_file", "explore_callers"), "get_symbol"),
    **dict.fromkeys(("store", "add_learning"), "store"),
    **dict.fromkeys(("recall", "get_learnings"), "recall"),
    "brief": "get_session_context",
    **{name: name for name in ("session_start", "session_log", "session_end")},
}
_ARGUMENT_NAMES = {
    "get_context": {"maxTokens": "max_tokens"},
    "get_symbol": {"symbol": "name", "file": "name", "path": "name"},
    "store": {"as": "kind", "scopePath": "path"},
}
_SESSION_ARGUMENTS = {"sessionId": "session", "agentType": "agent"}


def translate(tool: str, types: Mapping[str, str], given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments under the names that our `tool` has in `types`, less those that it lacks.

    The original sent 0 for a default.
    """
    renamed = _ARGUMENT_NAMES.get(tool, _SESSION_ARGUMENTS)
    ours = {renamed.get(name, name): value for name, value in given.items()}
    return {name: v for name, v in ours.items() if name in types and (types[name], v) != ("integer", 0)}
