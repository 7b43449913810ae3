"""One hook event, whichever client sent it."""

import json
import os
import re
from typing import Any, Literal, NamedTuple

from palace_core.text import decode, storable

MAX_INPUT = 16 * 1024 * 1024  # bytes; an event can hold a whole file, before and after an edit
_MOST_PATHS = 20
_LONGEST_FIELD = 4096

Kind = Literal["start", "read", "edit", "end"]

_MOMENTS: dict[str, Kind] = {"sessionstart": "start", "sessionend": "end", "afterfileedit": "edit"}
_AFTER_TOOL = ("posttooluse", "aftertool")
_READS = ("read", "read_file", "notebookread")
_EDITS = ("edit", "multiedit", "write", "notebookedit", "apply_patch", "write_file", "replace")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "path")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)"


class Event(NamedTuple):
    kind: Kind
    name: str  # as the client spelt it
    agent: str
    folder: str
    conversation: str = ""
    source: str = ""  # why a session starts
    paths: tuple[str, ...] = ()  # absolute, unless there is no folder
    call: str = ""  # the id of the tool call
    subagent: str = ""
    edit: str = ""  # the text that an edit replaced, or its whole patch


def parse(raw: bytes) -> Event | None:
    """None for what is no event, or one that is of no interest."""
    try:
        fields = json.loads(decode(raw)) if len(raw) <= MAX_INPUT else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    name, tool = (
        _text(fields, "hook_event_name", "hookEventName"),
        _text(fields, "tool_name", "toolName").lower(),
    )
    kind = _MOMENTS.get(name.lower())
    if name.lower() in _AFTER_TOOL:
        kind = "read" if tool in _READS else "edit" if tool in _EDITS else None
    if kind is None:
        return None
    given = fields.get("tool_input", fields.get("toolInput", fields))
    arguments = given if isinstance(given, dict) else {"command": given}
    roots = fields.get("workspace_roots")
    folder = _text(fields, "cwd") or (_name(roots[0]) if roots and isinstance(roots, list) else "")
    patch = _strings(arguments.get("command") or arguments.get("input")) if tool == "apply_patch" else ""
    patched = map(_name, re.findall(_PATCHED, patch)) if patch else ()
    named = [_text(arguments, *_PATH_KEYS), *patched]
    paths = tuple(dict.fromkeys(os.path.join(folder, path) for path in named if path))[:_MOST_PATHS]
    if kind in ("read", "edit") and (not paths or _failed(fields)):
        return None
    return Event(
        kind,
        name,
        _agent(fields, name, tool),
        folder,
        conversation=_text(fields, "session_id", "sessionId", "conversation_id"),
        source=_text(fields, "source"),
        paths=paths,
        call=_text(fields, "tool_use_id"),
        subagent=_text(fields, "agent_id"),
        edit=patch or _strings(arguments.get("old_string")),
    )


def reply(event: Event, context: str) -> str:
    if event.agent == "cursor":
        return json.dumps({"additional_context": context})
    return json.dumps({"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}})


def _text(fields: dict[str, Any], *keys: str) -> str:
    return next(filter(None, (_name(fields.get(key)) for key in keys)), "")


def _name(value: object) -> str:
    """The value, if it can serve as a name or a path."""
    return (
        storable(value)
        if isinstance(value, str) and len(value) <= _LONGEST_FIELD and "\0" not in value
        else ""
    )


def _strings(value: object) -> str:
    """A command is one string, or a list of them."""
    return "\n".join(
        part for part in (value if isinstance(value, list) else [value]) if isinstance(part, str)
    )


def _failed(fields: dict[str, Any]) -> bool:
    """Gemini CLI reports failed calls through the same event."""
    response = fields.get("tool_response")
    return isinstance(response, dict) and bool(response.get("error"))


def _agent(fields: dict[str, Any], name: str, tool: str) -> str:
    """No client names itself, so this goes by its habits."""
    transcript = _text(fields, "transcript_path")
    if "cursor_version" in fields:
        return "cursor"
    if "hookEventName" in fields:
        return "vscode"
    if name == "AfterTool" or ".gemini" in transcript or "GEMINI_PROJECT_DIR" in os.environ:
        return "gemini"
    if tool == "apply_patch" or ".codex" in transcript or "turn_id" in fields:
        return "codex"
    return "claude-code" if ".claude" in transcript or "CLAUDE_PROJECT_DIR" in os.environ else "agent"
