"""From a tool's name and arguments to the text of its reply."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from palace_core.agents.server.arguments import checked
from palace_core.agents.server.connection import Connection, Requester
from palace_core.agents.server.search import search_as_json
from palace_core.agents.server.tools import CONTEXT, SEARCH, TOOLS, Tool
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.text import did_you_mean, printable, shorten

_BY_NAME = {tool.name: tool for tool in TOOLS}
_LONGEST_ERROR = 1500
_NOT_FOR_US = ("wait_for_previous",)  # Gemini CLI adds this to every tool's arguments


class Reply(NamedTuple):
    text: str
    failed: bool = False


def tool_named(name: str) -> Tool:
    """Return a tool. An unknown name raises `InputError`, since MCP makes that an error of the protocol."""
    if name not in _BY_NAME:
        hint = did_you_mean(name[:60], _BY_NAME) or f" The tools are {', '.join(_BY_NAME)}."
        raise InputError(f"There is no tool {shorten(name, 60)!r}.{hint}")
    return _BY_NAME[name]


def call(
    connection: Connection,
    name: str,
    given: Mapping[str, Any],
    caller: Requester,
    *,
    for_editor: bool = False,
) -> Reply:
    """Run a tool. This never raises, since a model can act on a failed reply, but not on a protocol error.

    `for_editor` gives a search as JSON, for an editor's sidebar.
    """
    try:
        return _reply(connection, tool_named(name), given, caller, for_editor)
    except PalaceError as error:
        message = str(error)
    except Exception as error:
        if os.environ.get("PALACE_DEBUG"):
            raise
        message = f"Unexpected {type(error).__name__}: {error}. Try once more, then go on without this tool."
    return Reply(printable(shorten(message, _LONGEST_ERROR)), failed=True)


def _reply(
    connection: Connection, tool: Tool, given: Mapping[str, Any], caller: Requester, for_editor: bool
) -> Reply:
    arguments = checked(
        tool.name, tool.arguments, {key: given[key] for key in given if key not in _NOT_FOR_US}
    )
    with connection.session(caller, arguments.pop("checkout", "")) as client:
        if for_editor and tool is SEARCH:
            return Reply(search_as_json(client, **arguments))
        try:
            lines, failed = [tool.answer(client, **arguments)], False
        except NotFoundError as error:
            lines, failed = (
                [shorten(" ".join([str(error), *client.current_progress()]), _LONGEST_ERROR)],
                True,
            )
        if not failed and tool is not CONTEXT:  # a pack is promised to fit its budget
            lines += client.notices()
        return Reply(printable("\n".join(filter(None, [client.heading, *lines]))), failed)
