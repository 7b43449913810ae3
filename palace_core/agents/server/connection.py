"""`Connection`: the one client process, which may hold several conversations in several checkouts."""

import contextlib
import os
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from palace_core import Palace
from palace_core.agents import state
from palace_core.agents.checkouts import checkout_at, is_used, mark_used
from palace_core.agents.server.client_session import ClientSession
from palace_core.agents.server.editor_folders import EditorFolders
from palace_core.errors import InputError, PalaceError, WorkspaceError
from palace_core.paths import native_path
from palace_core.text import one_line, shorten

_MAX_WAIT = 2.0  # seconds that an answer waits for a scan
_UNNAMED = "agent"
_MOST_LISTED = 10
# A word in a client's own name for itself, and the name that `palace connect` has for it.
_CLIENTS = {
    **{name: name for name in ("cursor", "codex", "gemini", "opencode", "vscode")},
    "claude-code": "claude-code",
    "copilot-cli": "copilot",
    "visual studio code": "vscode",
}


class Requester(NamedTuple):
    """What is known of the agent behind one request."""

    conversation: str = ""
    subagent: str = ""
    folder: str = ""
    is_there: bool = False  # the agent is in `folder` now; otherwise its conversation began there

    @classmethod
    def of(cls, meta: Mapping[str, Any]) -> "Requester":
        """Identify the caller from a request's `_meta`, or from what Claude Code's hook saved for it."""
        if (call := meta.get("claudecode/toolUseId")) and (announced := state.load("call", call)):
            state.delete("call", call)
            return cls(**announced, is_there=True)
        conversation, thread = str(meta.get("sessionId") or ""), str(meta.get("threadId") or "")
        turn = meta.get("x-codex-turn-metadata")
        folders = turn.get("workspaces") if isinstance(turn, dict) else None
        return cls(
            conversation or str(meta.get("vscode.conversationId") or ""),
            subagent=thread if conversation not in ("", thread) else "",
            folder=next(iter(folders)) if isinstance(folders, dict) and len(folders) == 1 else "",
        )


class Connection:
    """One MCP client's palaces. It works without a workspace, so its tools can say what is wrong."""

    def __init__(self, root: str | None, *, if_used: bool = False) -> None:
        self._agent = _UNNAMED
        self._client = ""
        self._if_used = if_used
        self._root_was_given = root is not None
        self._lock = threading.Lock()
        self._warming: threading.Thread | None = None
        self._palaces: dict[Path, Palace] = {}
        self._sessions: dict[str, Palace] = {}
        self._home: Palace | None = None
        self._refusal = ""
        self.editor_folders = EditorFolders()
        try:
            start = os.environ.get("CLAUDE_PROJECT_DIR") or None
            self._home = self._open((Palace.discover(start) if root is None else Palace.open(root)).root)
        except WorkspaceError as error:
            self._refusal = str(error)

    @property
    def palace(self) -> Palace:
        """The palace in which the server was started, or else that of the editor's first project."""
        if self._home:
            return self._home
        if self.is_homeless and (projects := self.editor_folders.projects):
            return self._open(projects[0])
        raise WorkspaceError(
            f"Mind Palace has no workspace: {self._refusal} The user has to start this server as "
            "`palace serve --root /path/to/project`, or run `palace connect` in the project."
        )

    @property
    def is_homeless(self) -> bool:
        """Whether the server was started outside any project, and has to ask the client for its folders."""
        return self._home is None and not self._root_was_given

    def hear(self, client: str) -> None:
        """Record that this client sent a request. The first client's name becomes the agent's name."""
        if self._agent == _UNNAMED and client.strip():
            self._agent = client
        self._client = next((name for word, name in _CLIENTS.items() if word in client.lower()), "")
        for root in [self._home.root] if self._home else self.editor_folders.projects:
            if self._client:
                state.hear(self._client, "server", root)

    def warm_up(self) -> None:
        """Start indexing, once, so that the first question does not have to."""

        def refresh() -> None:
            with contextlib.suppress(PalaceError):  # the first call meets the same error, and reports it
                if not self._if_used or is_used(self.palace):
                    self.palace.refresh()

        if self._warming is None and self._agent != state.PROBE:
            self._warming = threading.Thread(target=refresh, name="palace-warm-up", daemon=True)
            self._warming.start()

    @contextlib.contextmanager
    def session(self, caller: Requester, checkout: str = "") -> Iterator[ClientSession]:
        """Yield the caller's session, in the checkout that it names or else the one that it is in."""
        chosen = self.editor_folders.named(checkout.strip()) if self.is_homeless else None
        home = self._open(chosen) if chosen else self._home_of(caller)
        if self._if_used:
            mark_used(home.root)
        client = ClientSession(home, self._agent, caller.conversation, is_subagent=bool(caller.subagent))
        try:
            if not chosen and (len(worktrees := home.worktrees()) > 1 or checkout.strip()):
                self._choose(client, worktrees, caller, checkout.strip())
            client.heading = self.editor_folders.heading(client.palace.root) or client.heading
            yield client
        finally:
            self._agent = client.agent
            self._sessions |= {client.joined: home} if client.joined else {}

    def close(self) -> None:
        for session, palace in list(self._sessions.items()):
            palace.sessions.leave(session)
        for palace in list(self._palaces.values()):
            palace.close()

    def _home_of(self, caller: Requester) -> Palace:
        """Return the palace for a caller: the server's own, unless its folder is in another project."""
        if not caller.folder or caller.is_there or self._root_was_given:
            return self.palace
        if self._home and checkout_at(self._home.worktrees(), caller.folder):
            return self._home
        return self._open(Palace.discover(caller.folder).root)

    def _choose(
        self, client: ClientSession, worktrees: tuple[Path, ...], caller: Requester, named: str
    ) -> None:
        """Point the client at its worktree, and add a heading that names it unless that is obvious."""
        if named:
            root, is_known = _named(worktrees, named), True
        else:
            last = (
                ""
                if caller.is_there
                else state.load("folder", client.session(), caller.subagent).get("folder")
            )
            found = (folder := last or caller.folder) and checkout_at(worktrees, folder)
            root, is_known = found or worktrees[0], bool(found) and caller.is_there
        client.palace = self._open(root)
        if root != worktrees[0] or not is_known:
            advice = "" if is_known else " If you work in another worktree, pass its folder as checkout."
            client.heading = one_line(f"Checkout: {root}.{advice}")

    def _open(self, root: Path) -> Palace:
        with self._lock:
            for known, palace in list(self._palaces.items()):
                if palace is not self._home and not known.is_dir():  # a subagent's worktree does not last
                    self._palaces.pop(known).close()
            if root not in self._palaces:
                self._palaces[root] = Palace.open(root, max_wait=_MAX_WAIT)
                self._palaces[root].link_in_background()
                self._palaces[root].embed_in_background()
            return self._palaces[root]


def _named(worktrees: tuple[Path, ...], given: str) -> Path:
    """Return the worktree that has this name or holds this folder. Raises `InputError`."""
    called = [root for root in worktrees if root.name == given]
    if len(called) == 1:
        return called[0]
    folder = os.path.join(worktrees[0], native_path(given))
    if os.path.isdir(folder) and (root := checkout_at(worktrees, folder)):
        return root
    raise InputError(
        f"{shorten(given, 200)} is no checkout of this repository. "
        f"Give one of {', '.join(map(str, worktrees[:_MOST_LISTED]))}."
    )
