"""Identifying the agent process that started this one, so its hook and server share a session."""

import os
import sys
from typing import NamedTuple

# These stand between an agent and the commands that it starts, and come and go with each command.
_SHELLS = "sh bash dash zsh ksh ash fish csh tcsh busybox cmd powershell pwsh"
_LAUNCHERS = "env timeout nice nohup setsid stdbuf sudo uv uvx pipx poetry pdm hatch pixi mise direnv palace"
if sys.platform == "win32":  # where a virtual environment's python.exe only starts the real one
    _LAUNCHERS += " python py"
_WRAPPERS = frozenset(f"{_SHELLS} {_LAUNCHERS}".split())
_MAX_DEPTH = 12


class _Process(NamedTuple):
    name: str
    parent: int
    started: str


def agent_process() -> str:
    """Return `pid@start time` of the nearest ancestor process that is not a shell or a launcher."""
    pid = os.getppid()
    for _ in range(_MAX_DEPTH):
        process = _describe(pid)
        if process is None:
            break
        if process.name.lstrip("-") not in _WRAPPERS or process.parent <= 1:
            return f"{pid}@{process.started}"
        pid = process.parent
    return str(pid)


def _describe(pid: int) -> _Process | None:
    try:
        return _from_proc(pid) if sys.platform == "linux" else _from_psutil(pid)
    except (OSError, ValueError, IndexError):
        return None


def _from_proc(pid: int) -> _Process:
    with open(f"/proc/{pid}/stat", errors="replace") as file:
        head, _, tail = file.read().rpartition(")")
    name, fields = head.partition("(")[2], tail.split()
    try:
        # A wrapper script carries its own name, while the program that runs it is a shell.
        program = os.path.basename(os.readlink(f"/proc/{pid}/exe"))
    except OSError:
        program = name
    return _Process(program if program in _WRAPPERS else name, int(fields[1]), fields[19])


def _from_psutil(pid: int) -> _Process | None:
    import psutil

    try:
        process = psutil.Process(pid)
        return _Process(
            process.name().lower().removesuffix(".exe"), process.ppid(), str(process.create_time())
        )
    except psutil.Error:
        return None
