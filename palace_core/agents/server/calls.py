"""From a tool's name and arguments to the text of its reply."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from palace_core.agents.server.arguments import checked
from palace_core.agents.server.client_session import ClientSession
from palace_core.agents.server.searching import search_as_json
from palace_core.agents.server.tools import CONTEXT, SEARCH, TOOLS, UNLISTED
from palace_core.compat.tools import TOOL_NAMES, translate
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.text import did_you_mean, printable, shorten

_BY_NAME = {tool.name: tool for tool in (*TOOLS, *UNLISTED)}
_LISTED = [tool.name for tool in TOOLS]
_LONGEST_ERROR = 1500


class Reply(NamedTuple):
    text: str
    failed: bool = False


def call(client: ClientSession, name: str, given: Mapping[str, Any], *, for_editor: bool = False) -> Reply:
    """Never raises: a model can act on a failed reply, but not on a protocol error.

    `for_editor` gives a search in the form that the original's VS Code extension parses.
    """
    try:
        return Reply(_answer(client, name, given, for_editor))
    except NotFoundError as error:
        message = " ".join([str(error), *client.current_progress()])
    except PalaceError as error:
        message = str(error)
    except Exception as error:
        if os.environ.get("PALACE_DEBUG"):
            raise
        message = f"Unexpected {type(error).__name__}: {error}. Try once more, then go on without this tool."
    return Reply(printable(shorten(message, _LONGEST_ERROR)), failed=True)


def _answer(client: ClientSession, name: str, given: Mapping[str, Any], for_editor: bool) -> str:
    tool = _BY_NAME.get(TOOL_NAMES.get(name, name))
    if tool is None:
        hint = did_you_mean(name[:60], _LISTED) or f" The tools are {', '.join(_LISTED)}."
        raise InputError(f"There is no tool {shorten(name, 60)!r}.{hint}")
    as_json = for_editor and tool is SEARCH
    if as_json or name in TOOL_NAMES:
        given = translate(tool.name, {argument.name: argument.type for argument in tool.arguments}, given)
    if as_json:
        return search_as_json(client, **checked(name, tool.arguments, given))
    text = tool.answer(client, **checked(name, tool.arguments, given))
    # A pack is promised to fit its budget, so notices wait for another reply.
    return printable("\n".join([text, *([] if tool is CONTEXT else client.notices())]))
