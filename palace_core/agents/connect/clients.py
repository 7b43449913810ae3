"""The coding agents that can be connected, and where each looks for its configuration."""

import os
import shutil
from pathlib import Path

from palace_core.errors import NotFoundError
from palace_core.record import Record
from palace_core.text import did_you_mean

SERVER = "mind-palace"


class Hooks(Record):
    file: str
    after_tool: str  # the event's name
    tools: str  # a pattern for the tools that read or edit a file
    timeout: int  # in the client's own unit


class Client(Record):
    name: str
    title: str
    server_file: str
    servers_key: str
    instructions: tuple[str, ...]  # the first that exists is used, else the first
    hooks: Hooks | None
    signs: tuple[str, ...]  # paths that show that it is used in a project
    programs: tuple[str, ...]
    next_step: str
    is_editor: bool = False  # editors may start a server anywhere, so it is told the root


CLIENTS = (
    Client(
        name="claude-code",
        title="Claude Code",
        server_file=".mcp.json",
        servers_key="mcpServers",
        instructions=("CLAUDE.md", ".claude/CLAUDE.md"),
        hooks=Hooks(".claude/settings.json", "PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit", 5),
        signs=(".claude", "CLAUDE.md", ".mcp.json"),
        programs=("claude",),
        next_step="Start a new session, and approve the server when asked.",
    ),
    Client(
        name="codex",
        title="Codex",
        server_file=".codex/config.toml",
        servers_key="mcp_servers",
        instructions=("AGENTS.md",),
        hooks=Hooks(".codex/hooks.json", "PostToolUse", "apply_patch|Edit|Write", 5),
        signs=(".codex",),
        programs=("codex",),
        next_step="Start a new session. Codex reads these files only in a project that you trust.",
    ),
    Client(
        name="cursor",
        title="Cursor",
        server_file=".cursor/mcp.json",
        servers_key="mcpServers",
        instructions=("AGENTS.md",),
        hooks=None,
        signs=(".cursor", ".cursorrules"),
        programs=("cursor", "cursor-agent"),
        next_step="Reload the window, and enable the server if asked.",
        is_editor=True,
    ),
    Client(
        name="gemini",
        title="Gemini CLI",
        server_file=".gemini/settings.json",
        servers_key="mcpServers",
        instructions=("GEMINI.md",),
        hooks=Hooks(".gemini/settings.json", "AfterTool", "read_file|write_file|replace", 5000),
        signs=(".gemini", "GEMINI.md"),
        programs=("gemini",),
        next_step="Start a new session.",
    ),
    Client(
        name="vscode",
        title="VS Code",
        server_file=".vscode/mcp.json",
        servers_key="servers",
        instructions=("AGENTS.md", ".github/copilot-instructions.md"),
        hooks=None,
        signs=(".vscode", ".github/copilot-instructions.md"),
        programs=("code", "code-insiders"),
        next_step="Reload the window, and trust the server when asked.",
        is_editor=True,
    ),
)
_OTHER_NAMES = {"claude": "claude-code", "gemini-cli": "gemini", "code": "vscode", "vs-code": "vscode"}


def named(name: str) -> Client:
    wanted = "-".join(name.lower().split())
    for client in CLIENTS:
        if client.name == _OTHER_NAMES.get(wanted, wanted):
            return client
    names = [client.name for client in CLIENTS]
    advice = did_you_mean(wanted, names) or f" Choose from {', '.join(names)}."
    raise NotFoundError(f"There is no client called {name!r}.{advice}")


def detect(root: Path) -> tuple[Client, ...]:
    """The clients that have files in this project, or are installed."""
    return tuple(
        client
        for client in CLIENTS
        if any(os.path.lexists(root / sign) for sign in client.signs)
        or any(map(shutil.which, client.programs))
    )
