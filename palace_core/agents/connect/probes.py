"""Starting the server and the hook as a client would, to see whether they answer."""

import json
import os
import shlex
import subprocess
from pathlib import Path

from palace_core.agents.connect.launcher import IF_USED, arguments_of, find_launcher
from palace_core.agents.connect.parts import WORKSPACE_FOLDER
from palace_core.agents.state import PROBE
from palace_core.programs import command_line, find_program
from palace_core.text import one_line, shorten

_PATIENCE = 30  # seconds
_KNOWN_ARGUMENTS = {"serve", "hook", IF_USED, "--root", WORKSPACE_FOLDER}


def may_run(words: tuple[str, ...], root: Path) -> bool:
    """Whether a configured command is safe to run, because it only starts Mind Palace."""
    arguments = arguments_of(words)
    if not arguments or not _KNOWN_ARGUMENTS.issuperset(arguments):
        return False
    if words[: -len(arguments)] in (("palace",), find_launcher()):
        return True
    program = Path(words[0])
    is_ours = program.name.lower().startswith(("palace", "python"))
    return is_ours and program.is_absolute() and not program.resolve().is_relative_to(root)


def server_failure(words: tuple[str, ...], root: Path) -> str:
    """Return why the server does not offer its tools; empty if it does."""
    greeting = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": PROBE, "version": "1"},
    }
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    return _failure(words, root, lines, '"search_mind_palace"')


def hook_failure(words: tuple[str, ...], root: Path) -> str:
    """Return why the hook does not answer an event; empty if it does."""
    return _failure(words, root, json.dumps({"hook_event_name": PROBE, "cwd": str(root)}), PROBE)


def _failure(words: tuple[str, ...], root: Path, given: str, expected: str) -> str:
    program = find_program(words[0])
    if program is None:
        return f"{words[0]} is not {'there' if os.path.isabs(words[0]) else 'on PATH'}"
    arguments = [str(root) if word == WORKSPACE_FOLDER else word for word in words[1:]]
    try:
        done = subprocess.run(
            command_line([program, *arguments]),
            input=given,
            cwd=root,
            env={**os.environ, "PALACE_DEBUG": "1"},  # else the hook keeps its errors to itself
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
        )
    except OSError as error:
        return f"{words[0]} cannot be started: {error.strerror}"
    except subprocess.TimeoutExpired:
        return f"`{shlex.join(words)}` gave no answer in {_PATIENCE} seconds"
    if expected in done.stdout:
        return ""
    complaint = one_line(shorten(done.stderr.strip().rpartition("\n")[2], 200))
    return f"`{shlex.join(words)}` gave no answer" + (f": {complaint.rstrip('.')}" if complaint else "")
