"""Connecting and disconnecting clients. Each one's files change together or not at all."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from tomlkit.exceptions import TOMLKitError

from palace_core.agents.connect import instructions, json_config, toml_config
from palace_core.agents.connect.clients import CLIENTS, Client
from palace_core.agents.connect.drafts import Change, Drafts
from palace_core.agents.connect.launcher import hook_command
from palace_core.errors import ConfigError, PalaceError, WorkspaceError
from palace_core.record import Record

_SHARED_INSTRUCTIONS = "AGENTS.md"


class Outcome(Record):
    client: Client
    changes: tuple[Change, ...]
    error: str | None = None


class _Part(Record):
    """Something of ours in a client's file, as two edits of its text."""

    file: str
    add: Callable[[str], str]
    remove: Callable[[str], str]


def connect(
    root: Path, clients: Sequence[Client], launcher: tuple[str, ...], *, dry_run: bool = False
) -> tuple[Outcome, ...]:
    """Register the server and hook, both started by `launcher`. One client's failure stops no other."""
    drafts = Drafts(root, dry_run=dry_run)
    return tuple(_attempt(drafts, client, partial(_add, drafts, client, launcher)) for client in clients)


def disconnect(root: Path, clients: Sequence[Client], *, dry_run: bool = False) -> tuple[Outcome, ...]:
    """Take out all that `connect` adds, except instructions that a connected client still reads."""
    drafts = Drafts(root, dry_run=dry_run)
    return tuple(_attempt(drafts, client, partial(_remove, drafts, client)) for client in clients)


def _attempt(drafts: Drafts, client: Client, edit: Callable[[], None]) -> Outcome:
    try:
        edit()
        return Outcome(client, drafts.save())
    except PalaceError as error:
        drafts.discard()
        advice = ". Fix the file and try again." if isinstance(error, ConfigError) else ""
        return Outcome(client, (), f"{error}{advice}")


def _add(drafts: Drafts, client: Client, launcher: tuple[str, ...]) -> None:
    lines = _Part(_instructions_file(drafts, client), instructions.add, instructions.remove)
    for part in (*_settings(client, launcher), lines):
        before = drafts.read(part.file)
        with _as_config_error(part.file):
            after = part.add(before)
            is_first = part.remove(before) == before
            drafts.write(part.file, after, was_blank=is_first and _is_blank(part.file, part.remove(after)))


def _remove(drafts: Drafts, client: Client) -> None:
    for part in _settings(client, ()):
        _take_out(drafts, part.file, part.remove)
    still_read = _instructions_in_use(drafts)
    for name in (*client.instructions, _SHARED_INSTRUCTIONS):
        with contextlib.suppress(WorkspaceError):  # nothing of ours lies behind a link to the outside
            if drafts.resolve(name) not in still_read:
                _take_out(drafts, name, instructions.remove)


def _take_out(drafts: Drafts, name: str, remove: Callable[[str], str]) -> None:
    try:
        before = drafts.read(name)
    except WorkspaceError:
        return
    if "palace" not in before:
        return  # even if it is broken, that is no concern of ours
    with _as_config_error(name):
        after = remove(before)
        if after != before and _is_blank(name, after):
            drafts.delete(name)
        else:
            drafts.write(name, after)


def _settings(client: Client, launcher: tuple[str, ...]) -> Iterator[_Part]:
    command, *args = *launcher, "serve"
    entry: dict[str, object] = {"command": command, "args": args}
    if client.is_editor:
        entry = {"type": "stdio", "command": command, "args": [*args, "--root", "${workspaceFolder}"]}
    file, key = client.server_file, client.servers_key
    config = toml_config if file.endswith(".toml") else json_config
    yield _Part(
        file,
        partial(config.add_server, key=key, entry=entry),
        partial(config.remove_server, key=key),
    )
    if hooks := client.hooks:
        yield _Part(
            hooks.file,
            partial(json_config.add_hooks, hooks=hooks, command=hook_command(launcher)),
            json_config.remove_hooks,
        )


def _instructions_file(drafts: Drafts, client: Client) -> str:
    name = next(filter(drafts.exists, client.instructions), client.instructions[0])
    shared = os.path.relpath(_SHARED_INSTRUCTIONS, os.path.dirname(name) or ".").replace(os.sep, "/")
    return _SHARED_INSTRUCTIONS if instructions.imports(drafts.read(name), shared) else name


def _instructions_in_use(drafts: Drafts) -> set[Path]:
    in_use = set()
    for client in CLIENTS:
        server = next(_settings(client, ()))
        with contextlib.suppress(PalaceError), _as_config_error(server.file):  # a broken client reads nothing
            text = drafts.read(server.file)
            if server.remove(text) != text:
                in_use.add(drafts.resolve(_instructions_file(drafts, client)))
    return in_use


def _is_blank(name: str, text: str) -> bool:
    return "".join(text.split()) in (("", "{}") if name.endswith(".json") else ("",))


@contextlib.contextmanager
def _as_config_error(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TOMLKitError) as error:
        raise ConfigError(name, None, str(error)) from error
