"""Our server and hook in a client's JSON settings. Broken or misshapen text is a ValueError."""

from typing import Any

from palace_core import jsonc
from palace_core.agents.connect.clients import SERVER, Client, Trigger
from palace_core.agents.connect.launcher import hook_words
from palace_core.errors import ConfigError
from palace_core.jsonc import editing
from palace_core.jsonc.editing import Keys

_Place = tuple[str | int, ...]  # the keys that lead to a handler


def server_in(text: str, key: str) -> dict[str, Any]:
    """Return our server's entry; empty if there is none."""
    return members(members(parse(text).get(key)).get(SERVER))


def add_server(text: str, key: str, entry: dict[str, object]) -> str:
    """Return `text` with our server's entry. Fields that the user added, such as `env`, stay."""
    present = server_in(text, key)
    for field, value in entry.items():
        if present.get(field) != value:
            text = editing.set_value(text, [key, SERVER, field], value)
    return text


def remove_server(text: str, key: str) -> str:
    return _remove_upwards(text, [key, SERVER]) if SERVER in members(parse(text).get(key)) else text


def hook_in(text: str, event: str = "") -> tuple[str, ...]:
    """Return the words of our hook's command; none if it is not installed, or not for the given event."""
    return hook_words(next(iter(_our_handlers(parse(text), event).values()), ""))


def add_hooks(text: str, client: Client, command: str) -> str:
    """Return `text` with our hooks. An existing handler keeps its timeout and its tools."""
    settings = parse(text)
    present = _our_handlers(settings)
    for keys, old_command in present.items():
        if old_command != command:
            text = editing.set_value(text, [*keys, "command"], command)
    if client.name == "cursor" and "version" not in settings:
        text = editing.set_value(text, ["version"], 1)
    for trigger in client.triggers:
        handler = {"type": "command", "command": command} | (
            {"timeout": client.timeout} if trigger.timed else {}
        )
        places = [keys for keys in present if keys[1] == trigger.event]
        if not places:
            item = _group(trigger.matcher, handler) if client.groups_hooks else handler
            text = editing.append_item(text, ["hooks", trigger.event], item)
        elif trigger.shells:
            groups = {int(keys[2]): settings["hooks"][trigger.event][keys[2]] for keys in places}
            text = _add_shells(text, trigger, groups, handler)
    return text


def remove_hooks(text: str, event: str = "") -> str:
    """Return `text` without our hooks, or without those for one event."""
    handlers = _our_handlers(parse(text), event)
    for keys in reversed(handlers):  # last first, so that the positions of the others hold
        if keys[-2] != "hooks":
            text = _remove_upwards(text, keys)
            continue
        text = editing.remove(text, keys)
        if editing.is_empty(text, keys[:-1]):
            text = _remove_upwards(text, keys[:-2])
    return editing.remove(text, ["version"]) if handlers and parse(text) == {"version": 1} else text


def parse(text: str) -> dict[str, Any]:
    try:
        return jsonc.parse(text, "")
    except ConfigError as error:
        raise ValueError(f"line {error.line}: {error.cause}" if error.line else error.cause) from error


def members(value: object) -> dict[str, Any]:
    """Return the value if it is an object, else an empty one."""
    return value if isinstance(value, dict) else {}


def _group(matcher: str, handler: object) -> dict[str, object]:
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}


def _add_shells(text: str, trigger: Trigger, groups: dict[int, Any], handler: object) -> str:
    """Make an existing hook follow shell commands too. `groups` are those that hold our handler."""
    matchers = [str(group.get("matcher") or "*") for group in groups.values()]
    shell = trigger.shells.partition("|")[0]
    if any(shell in matcher or matcher in ("*", ".*") for matcher in matchers):
        return text
    number, group = next(iter(groups.items()))
    if len(_items(group.get("hooks"))) != 1:  # a wider matcher would also run the user's other handlers
        return editing.append_item(text, ["hooks", trigger.event], _group(trigger.shells, handler))
    keys: Keys = ["hooks", trigger.event, number, "matcher"]
    return editing.set_value(text, keys, f"{matchers[0]}|{trigger.shells}")


def _our_handlers(settings: dict[str, Any], only_event: str = "") -> dict[_Place, str]:
    """Return the command of each of our handlers, whether it is under an event or in a group."""
    handlers: dict[_Place, object] = {}
    for event, items in members(settings.get("hooks")).items():
        for number, item in enumerate(_items(items) if only_event in ("", event) else ()):
            handlers["hooks", event, number] = item
            for inner, handler in enumerate(_items(members(item).get("hooks"))):
                handlers["hooks", event, number, "hooks", inner] = handler
    commands = {keys: members(handler).get("command", "") for keys, handler in handlers.items()}
    return {keys: command for keys, command in commands.items() if hook_words(command)}


def _remove_upwards(text: str, keys: Keys) -> str:
    """Remove a value, and each parent that it leaves empty."""
    text = editing.remove(text, keys)
    while (keys := keys[:-1]) and editing.is_empty(text, keys):
        text = editing.remove(text, keys)
    return text


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
