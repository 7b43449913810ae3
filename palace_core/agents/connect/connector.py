"""Connecting and disconnecting clients. Each one's files change together or not at all."""

import contextlib
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from palace_core.agents.connect import instructions, json_config
from palace_core.agents.connect.clients import CLIENTS, Client
from palace_core.agents.connect.drafts import ConfigChange, Drafts
from palace_core.agents.connect.parts import (
    ConfigPart,
    as_config_error,
    files_of_others,
    hook_part,
    is_set_up,
    server_part,
)
from palace_core.errors import ConfigError, PalaceError, WorkspaceError
from palace_core.record import Record

_SHARED_INSTRUCTIONS = "AGENTS.md"


class ConnectOutcome(Record):
    client: Client
    changes: tuple[ConfigChange, ...]
    error: str | None = None


def connect(
    root: Path | None, clients: Sequence[Client], launcher: tuple[str, ...], *, dry_run: bool = False
) -> tuple[ConnectOutcome, ...]:
    """Register the server and hook, both started by `launcher`, in a project or else for the user.

    One client's failure stops no other.
    """
    drafts = Drafts(root, dry_run=dry_run)
    return tuple(_attempt(drafts, client, partial(_add, drafts, client, launcher)) for client in clients)


def disconnect(
    root: Path | None, clients: Sequence[Client], *, dry_run: bool = False
) -> tuple[ConnectOutcome, ...]:
    """Remove all that `connect` adds, except entries that another connected client still reads."""
    drafts = Drafts(root, dry_run=dry_run)
    return tuple(_attempt(drafts, client, partial(_remove, drafts, client)) for client in clients)


def _attempt(drafts: Drafts, client: Client, edit: Callable[[], None]) -> ConnectOutcome:
    try:
        edit()
        return ConnectOutcome(client, drafts.save())
    except PalaceError as error:
        drafts.discard()
        advice = ". Fix the file and try again." if isinstance(error, ConfigError) else ""
        return ConnectOutcome(client, (), f"{error}{advice}")


def _add(drafts: Drafts, client: Client, launcher: tuple[str, ...]) -> None:
    parts = [server_part(drafts, client, launcher), hook_part(drafts, client, launcher)]
    if not drafts.for_user:
        parts.append(ConfigPart(_instructions_file(drafts, client), instructions.add, instructions.remove))
    for part in parts:
        before = drafts.read(part.file)
        with as_config_error(part.file):
            after = part.add(before)
            is_first = part.remove(before) == before
            drafts.write(part.file, after, was_blank=is_first and _is_blank(part.file, part.remove(after)))


def _remove(drafts: Drafts, client: Client) -> None:
    shared = files_of_others(drafts, client)
    for find in (server_part, hook_part):
        with contextlib.suppress(WorkspaceError):  # nothing of ours lies behind a link to the outside
            part = find(drafts, client)
            if part.file not in shared:
                _take_out(drafts, part.file, part.remove)
            elif find is hook_part and client.own_event:
                _take_out(drafts, part.file, partial(json_config.remove_hooks, event=client.own_event))
    if drafts.for_user:
        return
    still_read = _instructions_in_use(drafts)
    for name in (*client.files.instructions, _SHARED_INSTRUCTIONS):
        with contextlib.suppress(WorkspaceError):
            if drafts.resolve(name) not in still_read:
                _take_out(drafts, name, instructions.remove)


def _take_out(drafts: Drafts, name: str, remove: Callable[[str], str]) -> None:
    before = drafts.read(name)
    if "palace" not in before:
        return  # even if it is broken, that is no concern of ours
    with as_config_error(name):
        after = remove(before)
        if after != before and _is_blank(name, after):
            drafts.delete(name)
        else:
            drafts.write(name, after)


def _instructions_file(drafts: Drafts, client: Client) -> str:
    name = drafts.first_existing(client.files.instructions)
    shared = os.path.relpath(_SHARED_INSTRUCTIONS, os.path.dirname(name) or ".").replace(os.sep, "/")
    return _SHARED_INSTRUCTIONS if instructions.imports(drafts.read(name), shared) else name


def _instructions_in_use(drafts: Drafts) -> set[Path]:
    in_use = set()
    for client in CLIENTS:
        with contextlib.suppress(PalaceError), as_config_error(client.name):  # a broken client reads nothing
            if is_set_up(drafts, client):
                in_use.add(drafts.resolve(_instructions_file(drafts, client)))
    return in_use


def _is_blank(name: str, text: str) -> bool:
    return "".join(text.split()) in (("", "{}") if name.endswith((".json", ".jsonc")) else ("",))
