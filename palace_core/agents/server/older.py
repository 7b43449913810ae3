"""The original tool's MCP names. They work, and are not listed."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from palace_core.agents.server import remembering, tools
from palace_core.agents.server.arguments import Argument
from palace_core.agents.server.tools import Tool


class Older(NamedTuple):
    tool: Tool
    renamed: Mapping[str, str] = {}

    def translate(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Its arguments under our names. It had options that we lack, and sent 0 for a default."""
        known = {argument.name: argument.type for argument in self.tool.arguments}
        ours = {self.renamed.get(name, name): value for name, value in given.items()}
        return {
            name: value
            for name, value in ours.items()
            if name in known and not (known[name] == "integer" and value == 0)
        }


def _texts(*names: str, required: int = 0) -> tuple[Argument, ...]:
    return tuple(Argument(name, "string", required=place < required) for place, name in enumerate(names))


_STORE = Older(
    tools.LEARN._replace(arguments=(*tools.LEARN.arguments, *_texts("kind", "scope", "path"))),
    {"as": "kind", "scopePath": "path"},
)
_RECALL = Older(Tool("recall", remembering.recall, (*_texts("query"), Argument("limit", "integer"))))
_SYMBOL = Older(tools.SYMBOL, {"symbol": "name", "file": "name", "path": "name"})
_SESSION = {"sessionId": "session", "agentType": "agent"}

OLDER = {
    "explore": Older(tools.SEARCH),
    "explore_rooms": Older(tools.ROOMS),
    "explore_context": Older(tools.CONTEXT, {"maxTokens": "max_tokens"}),
    "explore_symbol": _SYMBOL,
    "explore_file": _SYMBOL,
    "explore_callers": _SYMBOL,
    "store": _STORE,
    "add_learning": _STORE,
    "recall": _RECALL,
    "get_learnings": _RECALL,
    "brief": Older(tools.SESSION),
    "session_start": Older(Tool("session_start", remembering.start, _texts("agent", "goal")), _SESSION),
    "session_log": Older(
        Tool("session_log", remembering.log, _texts("session", "kind", "target", "outcome", required=3)),
        _SESSION,
    ),
    "session_end": Older(
        Tool("session_end", remembering.end, _texts("session", "summary", required=1)), _SESSION
    ),
}
