"""What we put into a client's settings: the server's entry and the hook."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import partial

from tomlkit.exceptions import TOMLKitError

from palace_core.agents.connect import json_config, plugin, toml_config
from palace_core.agents.connect.clients import CLIENTS, Client, ConfigFiles, user_files
from palace_core.agents.connect.drafts import Drafts
from palace_core.agents.connect.launcher import IF_USED, shell_command
from palace_core.errors import ConfigError, PalaceError
from palace_core.record import Record

WORKSPACE_FOLDER = "${workspaceFolder}"  # which an editor replaces with the project's folder
# Without these, Codex begins its first turn after a second, with or without our tools.
_CODEX_DEFAULTS = {"required": True, "startup_timeout_sec": 30}


class ConfigPart(Record):
    """Our entry in a client's config file, as functions that add, remove and read it in the text."""

    file: str
    add: Callable[[str], str]
    remove: Callable[[str], str]
    command: Callable[[str], tuple[str, ...]] = lambda _: ()
    """The words of the command that the text registers; none if our part is missing."""


def files_of(drafts: Drafts, client: Client) -> ConfigFiles:
    return user_files(client) if drafts.for_user else client.files


def server_part(drafts: Drafts, client: Client, launcher: tuple[str, ...] = ()) -> ConfigPart:
    """Return the server's entry in a client's file. `launcher` is needed only to add it."""
    file, key = drafts.first_existing(files_of(drafts, client).server), client.servers_key
    config = toml_config if file.endswith(".toml") else json_config
    words = [*launcher, "serve", *([IF_USED] if drafts.for_user else [])]

    def add(text: str) -> str:
        entry = _entry(client, words, for_user=drafts.for_user)
        if client.name == "codex":
            present = config.server_in(text, key)
            entry |= {field: value for field, value in _CODEX_DEFAULTS.items() if field not in present}
        return str(config.add_server(text, key, entry))

    def command(text: str) -> tuple[str, ...]:
        entry = config.server_in(text, key)
        fields = (entry[field] for field in ("command", "args") if field in entry)
        return tuple(str(word) for each in fields for word in (each if isinstance(each, list) else [each]))

    return ConfigPart(file, add, partial(config.remove_server, key=key), command)


def hook_part(drafts: Drafts, client: Client, launcher: tuple[str, ...] = ()) -> ConfigPart:
    """Return the hook's entry in a client's file. `launcher` is needed only to add it."""
    file = files_of(drafts, client).hooks
    words = [*launcher, "hook", *([IF_USED] if drafts.for_user else [])]
    if file.endswith(".js"):
        return ConfigPart(file, partial(plugin.add, command=words), plugin.remove, plugin.command_in)
    # On Windows, Claude Code runs its hooks in Git Bash.
    line = shell_command(words, powershell=sys.platform == "win32" and client.name != "claude-code")
    add = partial(json_config.add_hooks, client=client, command=line)
    return ConfigPart(
        file, add, json_config.remove_hooks, partial(json_config.hook_in, event=client.own_event)
    )


def files_of_others(drafts: Drafts, client: Client) -> set[str]:
    """Return the config files that hold our server and hook for the other connected clients.

    Copilot CLI reads Claude Code's list of servers and VS Code's hooks, so one entry can serve two clients.
    """
    files: set[str] = set()
    for other in CLIENTS:
        with contextlib.suppress(PalaceError), as_config_error(other.name):  # a broken client reads nothing
            parts = (server_part(drafts, other), hook_part(drafts, other)) if other is not client else ()
            if all(part.command(drafts.read(part.file)) for part in parts):
                files.update(part.file for part in parts)
    return files


def is_set_up(drafts: Drafts, client: Client) -> bool:
    """Whether a client has both our server and hook, or one that is not just there for another client."""
    found = [
        part.file
        for part in (server_part(drafts, client), hook_part(drafts, client))
        if part.command(drafts.read(part.file))
    ]
    return len(found) == 2 or bool(found and found[0] not in files_of_others(drafts, client))


@contextlib.contextmanager
def as_config_error(name: str) -> Iterator[None]:
    """Turn an error from parsing a file's text into a `ConfigError` that names the file."""
    try:
        yield
    except (ValueError, TOMLKitError) as error:
        raise ConfigError(name, None, str(error)) from error


def _entry(client: Client, words: list[str], *, for_user: bool) -> dict[str, object]:
    if client.name == "opencode":
        return {"type": "local", "command": words}
    if client.name == "vscode" and for_user:
        # There the variable is an error unless a window has exactly one folder. The server asks for them.
        return {"type": "stdio", "command": words[0], "args": words[1:]}
    if client.is_editor:
        return {"type": "stdio", "command": words[0], "args": [*words[1:], "--root", WORKSPACE_FOLDER]}
    return {"command": words[0], "args": words[1:]}
