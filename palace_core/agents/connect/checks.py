"""`palace connect --check`: whether each client's set-up works, and what to do if it does not."""

import functools
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from palace_core import clock
from palace_core.agents import state
from palace_core.agents.connect import probes, trust
from palace_core.agents.connect.clients import Client
from palace_core.agents.connect.drafts import Drafts
from palace_core.agents.connect.launcher import arguments_of
from palace_core.agents.connect.parts import ConfigPart, as_config_error, hook_part, is_set_up, server_part
from palace_core.errors import PalaceError
from palace_core.record import Record

_PARTS = {"server": server_part, "hook": hook_part}

Probe = Callable[[tuple[str, ...], Path], str]


class PartCheck(Record):
    """The state of a client's server, or of its hook."""

    file: str | None = None  # where it is registered: from the root, or absolute if it is for the user
    scope: Literal["project", "user"] | None = None
    answers: bool | None = None  # None if it was not tried
    last_heard: str | None = None  # when the client last used it in this workspace


class ClientCheck(Record):
    name: str
    registered: bool
    server: PartCheck
    hook: PartCheck
    problems: tuple[str, ...]  # each says what to do


def check(root: Path, clients: Sequence[Client]) -> tuple[ClientCheck, ...]:
    """Test each client's set-up, changing nothing. A command that clients share is started once."""
    cached: dict[str, Probe] = {
        "server": functools.cache(probes.server_failure),
        "hook": functools.cache(probes.hook_failure),
    }
    return tuple(_Checker(root, client, cached).run() for client in clients)


class _Checker:
    def __init__(self, root: Path, client: Client, cached_probes: dict[str, Probe]) -> None:
        self._root = root
        self._client = client
        self._probes = cached_probes
        self._problems: list[str] = []

    def run(self) -> ClientCheck:
        server, hook = self._check("server"), self._check("hook")
        if scope := server.scope or hook.scope:
            for kind, found in (("server", server), ("hook", hook)):
                if not found.scope:
                    self._problems.append(
                        f"The {kind} is not registered. Run {self._connect(scope == 'user')}."
                    )
            hooks_file = self._root / hook.file if hook.file else None
            in_project = "project" in (server.scope, hook.scope)
            self._problems += trust.obstacles(self._client, self._root, hooks_file, in_project=in_project)
        return ClientCheck(self._client.name, bool(scope), server, hook, tuple(dict.fromkeys(self._problems)))

    def _check(self, kind: str) -> PartCheck:
        moment = state.last_heard(self._client.name, kind, self._root)
        heard = clock.iso(moment) if moment else None
        for drafts in (Drafts(self._root, dry_run=True), Drafts(None, dry_run=True)):
            try:
                part = _PARTS[kind](drafts, self._client)
                if self._is_set_up(drafts) and (words := self._registered(drafts, kind, part)):
                    answers = self._try(kind, words, drafts.for_user)
                    return PartCheck(part.file, "user" if drafts.for_user else "project", answers, heard)
            except PalaceError as error:
                self._problems.append(f"{str(error).rstrip('.')}. Fix the file.")
        return PartCheck(last_heard=heard)

    def _is_set_up(self, drafts: Drafts) -> bool:
        """Whether there is a set-up to test. A broken file counts, so that it is reported."""
        try:
            return is_set_up(drafts, self._client)
        except (PalaceError, ValueError):
            return True

    def _registered(self, drafts: Drafts, kind: str, part: ConfigPart) -> tuple[str, ...]:
        """Return the words of the registered command, and note a set-up that is out of date."""
        text = drafts.read(part.file)
        with as_config_error(part.file):
            words = part.command(text)
            if arguments := arguments_of(words):
                current = _PARTS[kind](drafts, self._client, words[: -len(arguments)])
                if probes.may_run(words, self._root) and current.add(text) != text:
                    self._problems.append(f"The set-up is out of date. Run {self._connect(drafts.for_user)}.")
        return words

    def _try(self, kind: str, words: tuple[str, ...], for_user: bool) -> bool | None:
        if not probes.may_run(words, self._root):
            self._problems.append(
                f"`{shlex.join(words)}` was not run, as it is not a command that connect writes. "
                f"To replace it, run {self._connect(for_user)}."
            )
            return None
        if failure := self._probes[kind](words, self._root):
            self._problems.append(f"{failure}. To register this installation, run {self._connect(for_user)}.")
        return not failure

    def _connect(self, for_user: bool) -> str:
        return f"`palace connect {self._client.name}{' --user' if for_user else ''}`"
