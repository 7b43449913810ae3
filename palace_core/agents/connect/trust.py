"""Reading a client's own settings for the permissions that the user has not yet given it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from palace_core.agents.connect import json_config, toml_config
from palace_core.agents.connect.clients import SERVER, Client, settings_folder, user_files
from palace_core.agents.connect.drafts import Drafts
from palace_core.agents.connect.json_config import members
from palace_core.errors import PalaceError


def obstacles(client: Client, root: Path, hooks_file: Path | None, *, in_project: bool) -> list[str]:
    """Return a sentence, with its remedy, for each trust setting that stops the client from using us."""
    if client.name == "claude-code":
        return list(_claude_code(client, root))
    if client.name == "codex":
        return list(_codex(client, root, hooks_file, in_project))
    if client.name == "copilot":
        return list(_copilot(client, root, in_project))
    return list(_gemini(client, root)) if client.name == "gemini" else []


def _claude_code(client: Client, root: Path) -> Iterator[str]:
    """Yield a sentence for each setting of Claude Code that blocks our server or hooks."""
    own = members(members(_read(user_files(client).server[0]).get("projects")).get(root.as_posix()))
    files = (user_files(client).hooks, root / ".claude/settings.json", root / ".claude/settings.local.json")
    settings = {file: _read(file) for file in files}
    if any(SERVER in str(each.get("disabledMcpjsonServers")) for each in (own, *settings.values())):
        yield "The server was refused. Run `claude mcp reset-project-choices`, then approve it when asked."
    if SERVER in str(own.get("disabledMcpServers")):
        yield "The server is switched off. Enable it with /mcp in Claude Code."
    deciding = [file for file, each in settings.items() if "disableAllHooks" in each]
    if deciding and settings[deciding[-1]]["disableAllHooks"]:
        yield f"All hooks are switched off. Remove disableAllHooks from {deciding[-1]}."


def _codex(client: Client, root: Path, hooks_file: Path | None, in_project: bool) -> Iterator[str]:
    config = _read(user_files(client).server[0])
    levels = {
        path: members(each).get("trust_level") for path, each in members(config.get("projects")).items()
    }
    if in_project and _nearest(levels, root) != "trusted":
        yield "It ignores this project's files until you trust the project. Start `codex` here, and say yes."
    trusted = members(members(config.get("hooks")).get("state"))
    events = {key.rsplit(":", 3)[1] for key in trusted if key.rsplit(":", 3)[0] == str(hooks_file)}
    if hooks_file and len(events) < len(client.triggers):
        yield "The hooks are not trusted yet, so `codex exec` skips them. Start `codex`, and trust them."


def _copilot(client: Client, root: Path, in_project: bool) -> Iterator[str]:
    folder = settings_folder(client)
    trusted = _read(folder / "config.json").get("trustedFolders")
    levels = dict.fromkeys(map(str, trusted), True) if isinstance(trusted, list) else {}
    if in_project and not _nearest(levels, root):
        yield "It skips the server and hook of an untrusted folder. Start `copilot` here, and trust it."
    for file in (folder / "settings.json", root / ".github/copilot/settings.json"):
        if _read(file).get("disableAllHooks"):
            yield f"All hooks are switched off. Remove disableAllHooks from {file}."


def _gemini(client: Client, root: Path) -> Iterator[str]:
    security = members(_read(user_files(client).server[0]).get("security"))
    if members(security.get("folderTrust")).get("enabled") is False:
        return
    levels = {
        os.path.dirname(path) if level == "TRUST_PARENT" else path: level
        for path, level in _read(settings_folder(client) / "trustedFolders.json").items()
    }
    if _nearest(levels, root) not in ("TRUST_FOLDER", "TRUST_PARENT"):
        yield "It starts no server or hook in an untrusted folder. Start `gemini` here, and say yes."


def _nearest(by_folder: dict[str, Any], root: Path) -> Any:
    """Return the value for the root, or else for the nearest folder above it."""
    by_path = {Path(folder): value for folder, value in by_folder.items()}
    return next((by_path[folder] for folder in (root, *root.parents) if folder in by_path), None)


def _read(file: str | Path) -> dict[str, Any]:
    """Return a file's settings; none if it is missing or broken."""
    with contextlib.suppress(PalaceError, ValueError):
        text = Drafts(None, dry_run=True).read(str(file))
        return toml_config.parse(text) if str(file).endswith(".toml") else json_config.parse(text)
    return {}
