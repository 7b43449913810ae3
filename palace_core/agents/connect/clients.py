"""The coding agents that can be connected, and where each looks for its configuration."""

import os
import sys
from pathlib import Path

from palace_core.errors import NotFoundError
from palace_core.programs import find_program
from palace_core.record import Record
from palace_core.text import did_you_mean

SERVER = "mind-palace"


class ConfigFiles(Record):
    """Where a client is configured. Of several names, the first that exists is used, else the first."""

    server: tuple[str, ...]
    hooks: str
    instructions: tuple[str, ...] = ()


class Trigger(Record):
    """An event after which a client runs the hook."""

    event: str
    tools: str = ""  # a pattern for the names of the tools that matter
    shells: str = ""  # more tools, which a set-up made by an earlier version lacks
    timed: bool = True

    @property
    def matcher(self) -> str:
        return "|".join(filter(None, (self.tools, self.shells)))


class Client(Record):
    name: str
    title: str
    files: ConfigFiles  # in a project
    servers_key: str
    triggers: tuple[Trigger, ...]
    signs: tuple[str, ...]  # paths that show that it is used in a project
    programs: tuple[str, ...]
    next_step: str
    project_limit: str = ""  # what a project's set-up cannot do with this client, and what to do instead
    timeout: int = 5  # for the hook, in the client's own unit
    is_editor: bool = False  # an editor may start the server anywhere
    groups_hooks: bool = True  # under matchers, as Claude Code does
    own_event: str = ""  # in a hooks file that it shares, the event that shows that this client is connected


_SESSION_END = Trigger("SessionEnd", timed=False)  # clients have a shorter limit of their own here
_PROMPT = Trigger("UserPromptSubmit")
_SUBFOLDERS = "`palace connect --user` covers that."
# Copilot CLI and VS Code both run every hook in this folder, so they share one file.
_GITHUB_HOOKS = f".github/hooks/{SERVER}.json"
_GITHUB_TRIGGERS = (Trigger("SessionStart"), Trigger("SubagentStart"), _PROMPT, Trigger("PostToolUse"))
_GITHUB_INSTRUCTIONS = ("AGENTS.md", ".github/copilot-instructions.md")

CLIENTS = (
    Client(
        name="claude-code",
        title="Claude Code",
        files=ConfigFiles((".mcp.json",), ".claude/settings.json", ("CLAUDE.md", ".claude/CLAUDE.md")),
        servers_key="mcpServers",
        triggers=(
            Trigger("SessionStart"),
            Trigger("SubagentStart"),
            _PROMPT,
            Trigger("PreToolUse", f"mcp__{SERVER}__.*"),
            Trigger("PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit", "Bash|PowerShell|EnterWorktree"),
            Trigger("PostToolUseFailure", "Bash|PowerShell"),
            _SESSION_END,
        ),
        signs=(".claude", "CLAUDE.md", ".mcp.json"),
        programs=("claude",),
        next_step="Start a new session, and approve the server when asked.",
        project_limit=f"Started in a subfolder, it runs no project hook. {_SUBFOLDERS}",
    ),
    Client(
        name="codex",
        title="Codex",
        files=ConfigFiles((".codex/config.toml",), ".codex/hooks.json", ("AGENTS.md",)),
        servers_key="mcp_servers",
        triggers=(
            Trigger("SessionStart"),
            Trigger("SubagentStart"),
            _PROMPT,
            Trigger("PostToolUse", "apply_patch|Edit|Write", "Bash"),
            _SESSION_END,
        ),
        signs=(".codex",),
        programs=("codex",),
        next_step="Start `codex`, and trust the project and the hooks. Until then, `codex exec` skips them.",
        project_limit="It waits for the server, and will not start for a teammate who lacks `palace`. "
        "To allow that, set `required = false` in .codex/config.toml.",
    ),
    Client(
        name="copilot",
        title="Copilot CLI",
        # It reads only the first of the two that exists.
        files=ConfigFiles((".mcp.json", ".github/mcp.json"), _GITHUB_HOOKS, _GITHUB_INSTRUCTIONS),
        servers_key="mcpServers",
        triggers=(*_GITHUB_TRIGGERS, Trigger("SessionEnd")),
        signs=(".github/copilot", ".github/mcp.json"),
        programs=("copilot",),
        next_step="Start `copilot`, and trust the folder. Until then, `copilot -p` skips this set-up.",
        groups_hooks=False,
        own_event="SessionEnd",
    ),
    Client(
        name="cursor",
        title="Cursor",
        files=ConfigFiles((".cursor/mcp.json",), ".cursor/hooks.json", ("AGENTS.md",)),
        servers_key="mcpServers",
        triggers=(
            Trigger("sessionStart"),
            Trigger("beforeSubmitPrompt"),
            Trigger("postToolUse"),
            Trigger("afterFileEdit"),
            Trigger("sessionEnd"),
        ),
        signs=(".cursor", ".cursorrules"),
        programs=("cursor", "cursor-agent"),
        next_step="Reload the window, trust the workspace, and enable the server if asked.",
        is_editor=True,
        groups_hooks=False,
    ),
    Client(
        name="gemini",
        title="Gemini CLI",
        files=ConfigFiles((".gemini/settings.json",), ".gemini/settings.json", ("GEMINI.md",)),
        servers_key="mcpServers",
        triggers=(
            Trigger("SessionStart"),
            Trigger("BeforeAgent"),
            Trigger("BeforeTool", "invoke_agent"),
            Trigger("AfterTool", "read_file|write_file|replace", "run_shell_command|invoke_agent"),
            _SESSION_END,
        ),
        signs=(".gemini", "GEMINI.md"),
        programs=("gemini",),
        next_step="Start a new session, and trust the folder when asked.",
        project_limit=f"Started in a subfolder, it loads neither the server nor the hook. {_SUBFOLDERS}",
        timeout=5000,
    ),
    Client(
        name="opencode",
        title="opencode",
        files=ConfigFiles(
            ("opencode.json", "opencode.jsonc"), f".opencode/plugins/{SERVER}.js", ("AGENTS.md",)
        ),
        servers_key="mcp",
        triggers=(),  # it has plugins instead: see `plugin`
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        programs=("opencode",),
        next_step="Start a new session.",
    ),
    Client(
        name="vscode",
        title="VS Code",
        files=ConfigFiles((".vscode/mcp.json",), _GITHUB_HOOKS, _GITHUB_INSTRUCTIONS),
        servers_key="servers",
        triggers=_GITHUB_TRIGGERS,  # it has no event for the end of a session
        signs=(".vscode", ".github/copilot-instructions.md"),
        programs=("code", "code-insiders"),
        next_step="Reload the window, and trust the workspace and the server when asked.",
        is_editor=True,
        groups_hooks=False,
    ),
)
_OTHER_NAMES = {
    "claude": "claude-code",
    "copilot-cli": "copilot",
    "gemini-cli": "gemini",
    "code": "vscode",
    "vs-code": "vscode",
}


def named(name: str) -> Client:
    wanted = "-".join(name.lower().split())
    for client in CLIENTS:
        if client.name == _OTHER_NAMES.get(wanted, wanted):
            return client
    names = [client.name for client in CLIENTS]
    advice = did_you_mean(wanted, names) or f" Choose from {', '.join(names)}."
    raise NotFoundError(f"There is no client called {name!r}.{advice}")


def detect(root: Path | None) -> tuple[Client, ...]:
    """Return the clients that are installed or have files in the project (with no root, the user's)."""

    def has_files(client: Client) -> bool:
        if root is None:
            return os.path.isdir(settings_folder(client))
        return any(os.path.lexists(root / sign) for sign in client.signs)

    return tuple(client for client in CLIENTS if has_files(client) or any(map(find_program, client.programs)))


def settings_folder(client: Client) -> Path:
    """Return the folder of the client's settings for this user."""
    home = Path.home()
    config = _folder("XDG_CONFIG_HOME", home / ".config")
    applications = {
        "darwin": home / "Library/Application Support",
        "win32": _folder("APPDATA", home / "AppData/Roaming"),
    }
    return {
        "claude-code": _folder("CLAUDE_CONFIG_DIR", home / ".claude"),
        "codex": _folder("CODEX_HOME", home / ".codex"),
        "copilot": _folder("COPILOT_HOME", home / ".copilot"),
        "cursor": home / ".cursor",
        "gemini": _folder("GEMINI_CLI_HOME", home) / ".gemini",
        "opencode": config / "opencode",
        "vscode": applications.get(sys.platform, config) / "Code/User",
    }[client.name]


def user_files(client: Client) -> ConfigFiles:
    """Return where the client is configured for this user, as absolute paths.

    No instructions are written there, since they would be read in every project. The server sends its own.
    """
    folder = settings_folder(client)
    servers = [folder / os.path.basename(name) for name in client.files.server]
    hooks = folder / client.files.hooks.partition("/")[2]
    if client.name == "claude-code":
        servers = [_folder("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json"]
    elif client.name == "copilot":
        servers = [folder / "mcp-config.json"]
    elif client.name == "vscode":
        hooks = Path.home() / f".copilot/hooks/{SERVER}.json"
    return ConfigFiles(tuple(map(str, servers)), str(hooks))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).absolute()
