"""From a tool's name and arguments to the text of its reply."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from palace_core.agents.server.arguments import checked
from palace_core.agents.server.desk import Desk
from palace_core.agents.server.older import OLDER, Older
from palace_core.agents.server.searching import search_as_json
from palace_core.agents.server.tools import CONTEXT, SEARCH, TOOLS
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.text import did_you_mean, printable, shorten

_BY_NAME = {tool.name: tool for tool in TOOLS}
_LONGEST_ERROR = 1500


class Reply(NamedTuple):
    text: str
    failed: bool = False


def call(desk: Desk, name: str, given: Mapping[str, Any], *, for_editor: bool = False) -> Reply:
    """Never raises: a model can act on a failed reply, but not on a protocol error.

    `for_editor` gives a search in the form that the original's VS Code extension parses.
    """
    try:
        return Reply(_answer(desk, name, given, for_editor))
    except NotFoundError as error:
        message = " ".join([str(error), *desk.excuse()])
    except PalaceError as error:
        message = str(error)
    except Exception as error:
        if os.environ.get("PALACE_DEBUG"):
            raise
        message = f"Unexpected {type(error).__name__}: {error}. Try once more, then go on without this tool."
    return Reply(printable(shorten(message, _LONGEST_ERROR)), failed=True)


def _answer(desk: Desk, name: str, given: Mapping[str, Any], for_editor: bool) -> str:
    if name in OLDER:
        tool, given = OLDER[name].tool, OLDER[name].translate(given)
    elif name in _BY_NAME:
        tool = _BY_NAME[name]
    else:
        hint = did_you_mean(name[:60], _BY_NAME) or f" The tools are {', '.join(_BY_NAME)}."
        raise InputError(f"There is no tool {shorten(name, 60)!r}.{hint}")
    if tool is SEARCH and for_editor:
        return search_as_json(desk, **checked(name, tool.arguments, Older(tool).translate(given)))
    text = tool.answer(desk, **checked(name, tool.arguments, given))
    # A pack is promised to fit its budget, so notices wait for another reply.
    return printable("\n".join([text, *([] if tool is CONTEXT else desk.notices())]))
