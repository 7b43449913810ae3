"""Our server and hook in a client's JSON settings. Broken or misshapen text is a ValueError."""

from typing import Any

from palace_core import jsonc
from palace_core.agents.connect.clients import SERVER, Hooks
from palace_core.agents.connect.launcher import is_hook_command
from palace_core.errors import ConfigError
from palace_core.jsonc import editing
from palace_core.jsonc.editing import Keys


def add_server(text: str, key: str, entry: dict[str, object]) -> str:
    """Only the fields of `entry` are ours: an `env` that the user added stays."""
    present = _members(_members(_parse(text).get(key)).get(SERVER))
    for field, value in entry.items():
        if present.get(field) != value:
            text = editing.set_value(text, [key, SERVER, field], value)
    return text


def remove_server(text: str, key: str) -> str:
    return _remove_upwards(text, [key, SERVER]) if SERVER in _members(_parse(text).get(key)) else text


def add_hooks(text: str, hooks: Hooks, command: str) -> str:
    """A handler that is already there keeps its matcher and timeout, which the user may have tuned."""
    present = _our_handlers(_parse(text))
    for keys, old_command in present.items():
        if old_command != command:
            text = editing.set_value(text, [*keys, "command"], command)
    handler = {"type": "command", "command": command}
    timed = {**handler, "timeout": hooks.timeout}
    groups = {
        "SessionStart": {"hooks": [timed]},
        hooks.after_tool: {"matcher": hooks.tools, "hooks": [timed]},
        "SessionEnd": {"hooks": [handler]},  # clients have a shorter limit of their own here
    }
    for event, group in groups.items():
        if not any(keys[1] == event for keys in present):
            text = editing.append_item(text, ["hooks", event], group)
    return text


def remove_hooks(text: str) -> str:
    # Last first, so that the positions of the others hold.
    for keys in reversed(_our_handlers(_parse(text))):
        text = editing.remove(text, keys)
        if editing.is_empty(text, keys[:-1]):
            text = _remove_upwards(text, keys[:-2])
    return text


def _our_handlers(settings: dict[str, Any]) -> dict[tuple[str | int, ...], str]:
    """The command of each, by the keys that lead to it."""
    return {
        ("hooks", event, group_number, "hooks", number): handler["command"]
        for event, groups in _members(settings.get("hooks")).items()
        for group_number, group in enumerate(_items(groups))
        for number, handler in enumerate(_items(_members(group).get("hooks")))
        if is_hook_command(_members(handler).get("command"))
    }


def _remove_upwards(text: str, keys: Keys) -> str:
    """Remove a value, and each parent that it leaves empty."""
    text = editing.remove(text, keys)
    while (keys := keys[:-1]) and editing.is_empty(text, keys):
        text = editing.remove(text, keys)
    return text


def _parse(text: str) -> dict[str, Any]:
    try:
        return jsonc.parse(text, "")
    except ConfigError as error:
        raise ValueError(f"line {error.line}: {error.cause}" if error.line else error.cause) from error


def _members(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
