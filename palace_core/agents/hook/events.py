"""One hook event, whichever client sent it."""

import json
import os
import re
from typing import Any, Literal, NamedTuple

from palace_core.agents.state import PROBE
from palace_core.paths import folded, native_path
from palace_core.text import decode_json, storable

MAX_INPUT = 16 * 1024 * 1024  # bytes; an event can hold a whole file, before and after an edit
_LONGEST_FIELD = 4096
_LONGEST_PROMPT = 10_000  # characters that are read
_MOST_FOLDERS = 20

# `call`: a tool of ours is about to be called. `delegate`, `return`: around one of Gemini CLI's subagents.
Kind = Literal["start", "prompt", "tool", "end", "call", "delegate", "return", "probe"]

_MOMENTS: dict[str, Kind] = {
    "sessionstart": "start",
    "subagentstart": "start",
    "userpromptsubmit": "prompt",
    "beforeagent": "prompt",
    "beforesubmitprompt": "prompt",
    "sessionend": "end",
    PROBE.lower(): "probe",
}
_BEFORE_TOOL = ("pretooluse", "beforetool")
_AFTER_TOOL = ("posttooluse", "posttoolusefailure", "aftertool", "afterfileedit")
_SHELLS = ("bash", "powershell", "shell", "exec_command", "run_shell_command", "run_in_terminal")
_READS = ("read", "read_file", "notebookread")
_EDITS = (
    *("edit", "multiedit", "write", "notebookedit", "apply_patch", "write_file", "replace", "strreplace"),
    *("delete", "create_file", "editfiles", "edit_notebook_file", "insert_edit_into_file"),
    *("replace_string_in_file", "multi_replace_string_in_file", "afterfileedit"),
)
# Cursor may discard the answers to these, so they must not count as told to the agent itself.
_MAYBE_UNHEARD = ("afterfileedit", "beforesubmitprompt")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "path")
_OUTPUT_KEYS = ("stdout", "llmContent", "text_result_for_llm")
_PATCH_KEYS = ("command", "input", "patchText")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)"

Fields = dict[str, Any]


class Event(NamedTuple):
    kind: Kind
    name: str  # as the client spelt it
    agent: str
    folder: str
    conversation: str = ""
    source: str = ""  # why a session starts
    paths: tuple[str, ...] = ()  # the files read or edited; absolute, unless there is no folder
    edited: frozenset[str] = frozenset()
    call: str = ""  # tells one tool call from another
    subagent: str = ""
    delegated: Fields | None = None  # the arguments of the call that starts a subagent
    open_folders: tuple[str, ...] = ()  # all that an editor's window has
    prompt: str = ""  # it is never written anywhere
    may_write: bool = False  # a shell command ran a program that may have changed any file


def parse(raw: bytes) -> Event | None:
    """Return the event in a client's JSON, or None if it is no event or of no interest."""
    try:
        fields = json.loads(decode_json(raw)) if len(raw) <= MAX_INPUT else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    # Copilot CLI leaves the name out of this one event.
    name = _text(fields, "hook_event_name", "hookEventName") or (
        "SubagentStart" if "agentName" in fields and "agent_id" in fields else ""
    )
    tool = (_text(fields, "tool_name", "toolName") or name).lower()
    agent = _agent(fields, name, tool)
    kind = _kind(name.lower(), tool)
    if kind is None:
        return None
    given = fields.get("tool_input", fields.get("toolInput", fields))
    arguments = given if isinstance(given, dict) else {"command": given}
    open_folders = tuple(filter(None, map(_path, _items(fields.get("workspace_roots")))))[:_MOST_FOLDERS]
    folder = _path(fields.get("cwd")) or next(iter(open_folders), "")
    files: dict[str, bool] = {}
    may_write = False
    if kind == "tool" and tool in _SHELLS:
        files, may_write = _shell_files(fields, arguments, folder, tool, agent)
    elif kind == "tool" and not _failed(fields):
        files = {os.path.join(folder, _path(path)): tool in _EDITS for path in _named(arguments, tool)}
    if kind == "tool" and not files and tool not in _SHELLS:
        return None
    if files and not _holds(folder, first := next(iter(files))):
        folder = next((other for other in open_folders if _holds(other, first)), folder)
    # In a subagent of Copilot CLI, the session's id is the subagent's own.
    parent = _text(fields, "parent_agent_id") if agent == "copilot" else ""
    return Event(
        kind,
        name,
        agent,
        folder,
        conversation=parent or _text(fields, "conversation_id", "session_id", "sessionId"),
        source=_text(fields, "source"),
        paths=tuple(files),
        edited=frozenset(path for path, edited in files.items() if edited),
        call=_text(fields, "tool_use_id", "timestamp"),
        subagent=name if tool in _MAYBE_UNHEARD else _text(fields, "agent_id"),
        delegated=arguments if kind == "delegate" else None,
        open_folders=open_folders,
        prompt=_prompt(fields) if kind == "prompt" else "",
        may_write=may_write,
    )


def reply(event: Event, context: str) -> str:
    if event.agent == "cursor":
        return json.dumps({"additional_context": context})
    output: Fields = {"additionalContext": context}
    if event.agent == "copilot":
        return json.dumps(output)
    if event.delegated:  # Gemini CLI has no other way to reach a subagent. This replaces all the arguments.
        prompt = f"{_joined(event.delegated.get('prompt'))}\n\n{context}"
        output = {"tool_input": event.delegated | {"prompt": prompt}}
    return json.dumps({"hookSpecificOutput": {"hookEventName": event.name, **output}})


def _kind(name: str, tool: str) -> Kind | None:
    if name in _BEFORE_TOOL:
        return "delegate" if tool == "invoke_agent" else "call" if re.search("mind.palace", tool) else None
    if name in _AFTER_TOOL:
        return "return" if tool == "invoke_agent" else "tool" if tool in _SHELLS + _READS + _EDITS else None
    return _MOMENTS.get(name)


def _prompt(fields: Fields) -> str:
    """Return what the person wrote. Gemini CLI puts our own briefing before a session's first prompt."""
    prompt = _joined(fields.get("prompt"))
    if prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2]
    return storable(prompt[:_LONGEST_PROMPT])


def _named(arguments: Fields, tool: str) -> list[str]:
    """Return the files in the arguments of a tool that reads or edits."""
    several = [*_items(arguments.get("files")), *_items(arguments.get("replacements"))]
    named = [
        _text(each, *_PATH_KEYS) if isinstance(each, dict) else _name(each) for each in (arguments, *several)
    ]
    patch = _joined(next(filter(None, map(arguments.get, _PATCH_KEYS)), "")) if tool in _EDITS else ""
    return list(filter(None, (*named, *_patched(patch))))


def _patched(patch: str) -> list[str]:
    return list(map(_name, re.findall(_PATCHED, patch))) if "*** " in patch else []


def _shell_files(
    fields: Fields, arguments: Fields, folder: str, tool: str, agent: str
) -> tuple[dict[str, bool], bool]:
    """Return a shell command's files, each with whether it was edited, and whether it may write others."""
    from palace_core.agents.hook.shell import FileUse, files_in, only_looks

    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(command, list):
        import shlex

        command = shlex.join(word for word in command if isinstance(word, str))
    command = _joined(command)
    output = fields.get("tool_response") or fields.get("tool_result") or fields.get("error")
    if isinstance(output, dict):
        output = next(filter(None, map(output.get, _OUTPUT_KEYS)), "")
    windows = tool == "powershell" or (os.name == "nt" and agent != "claude-code")  # which has Git Bash
    uses, ended_in = files_in(command, _joined(output), windows=windows)
    uses += [FileUse(ended_in, path, True) for path in _patched(command)]
    folder = os.path.join(folder, _path(_text(arguments, "dir_path", "workdir", "working_directory", "cwd")))
    start = folder
    # Claude Code reports the folder in which the command ended, and the others where it began.
    if moved := agent == "claude-code" and ended_in:
        start = folder.removesuffix(os.path.join(os.sep + ended_in, ""))
    files: dict[str, bool] = {}
    for use in uses:
        bases = [os.path.join(start, use.folder), folder][:: -1 if moved and use.folder == ended_in else 1]
        tried = (os.path.normpath(os.path.join(base, _path(use.path))) for base in bases)
        if path := next(filter(os.path.isfile, map(_name, tried)), None):
            files[path] = files.get(path) or use.edited
    return files, not only_looks(command)


def _text(fields: Fields, *keys: str) -> str:
    return next(filter(None, (_name(fields.get(key)) for key in keys)), "")


def _name(value: object) -> str:
    """Return the value, if it can serve as a name or a path."""
    usable = isinstance(value, str) and len(value) <= _LONGEST_FIELD and "\0" not in value
    return storable(str(value)) if usable else ""


def _path(value: object) -> str:
    """Return the value as a path in this system's notation. On Windows, Cursor writes `/c:/src`."""
    return _name(native_path(_name(value)))


def _holds(folder: str, path: str) -> bool:
    return folded(os.path.normpath(path)).startswith(folded(os.path.join(os.path.normpath(folder), "")))


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _joined(value: object) -> str:
    """Return the text in a string, or in a list of them."""
    return "\n".join(part for part in _items(value) or [value] if isinstance(part, str))


def _failed(fields: Fields) -> bool:
    """Whether the tool failed. Gemini CLI reports failed calls through the same event as the others."""
    response = fields.get("tool_response")
    return bool(fields.get("error") or (isinstance(response, dict) and response.get("error")))


def _agent(fields: Fields, name: str, tool: str) -> str:
    """Return the client's name. No client gives it, so this goes by fields that only one of them sends."""
    transcript = _text(fields, "transcript_path")
    if fields.get("client") == "opencode":  # our own plugin says so
        return "opencode"
    if "cursor_version" in fields or "conversation_id" in fields:
        return "cursor"
    if "hookEventName" in fields or "workspaceStorage" in transcript:
        return "vscode"
    if (
        name in ("AfterTool", "BeforeTool", "BeforeAgent")
        or ".gemini" in transcript
        or "GEMINI_PROJECT_DIR" in os.environ
    ):
        return "gemini"
    # Copilot CLI also sets Claude Code's variable, and runs the hooks in its settings.
    if "COPILOT_PROJECT_DIR" in os.environ or fields.keys() & {"tool_result", "initial_prompt", "agentName"}:
        return "copilot"
    is_rollout = os.path.basename(transcript).startswith("rollout-")
    if tool == "apply_patch" or is_rollout or ".codex" in transcript or "turn_id" in fields:
        return "codex"
    return "claude-code" if ".claude" in transcript or "CLAUDE_PROJECT_DIR" in os.environ else "agent"
