"""Answering an event. A shell command that only looks, and at no file, never imports the core."""

import zlib

from palace_core.agents import state
from palace_core.agents.hook.events import Event
from palace_core.agents.hook.watch import Watch


def answer(event: Event, root: str | None, *, if_used: bool = False) -> str:
    """Handle a hook event, and return the text to tell the agent, which may be empty.

    With `if_used`, a repository where Mind Palace was never used is left alone.
    """
    if event.agent == "gemini":
        event = _with_subagent(event)
    if event.kind == "call":  # the server finds this by the call's id
        caller = {"conversation": event.conversation, "subagent": event.subagent, "folder": event.folder}
        state.save(caller, "call", event.call)
    if event.kind in ("call", "return"):
        return ""
    watch = Watch(event.agent, event.conversation, event.subagent)
    if (
        event.kind == "tool"
        and not (event.paths or event.may_write)
        and root in (None, watch.root)
        and watch.is_quiet(event.folder)
    ):
        state.hear(event.agent, "hook", watch.root)
        return ""

    from palace_core.agents.hook.advice import advise

    for folder in event.open_folders[1:] if event.kind == "end" else ():  # each project has its own session
        advise(event._replace(folder=folder), watch, root, if_used=True)
    return advise(event, watch, root, if_used=if_used)


def _with_subagent(event: Event) -> Event:
    """Return the event, marked as a subagent's while one runs. Gemini CLI does not mark them itself."""
    key = ("subagents", event.conversation)
    running = [] if event.kind in ("start", "end") else state.load(*key).get("running", [])
    if event.kind == "delegate":
        task = f"{zlib.crc32(ascii(event.delegated).encode()):08x} {event.call}"
        running = list(dict.fromkeys([*running, task]))
    elif event.kind == "return":
        running = running[1:]
    if not running:
        state.delete(*key)
    elif event.kind != "tool":
        state.save({"running": running}, *key)
    return event._replace(subagent=running[-1]) if running else event
