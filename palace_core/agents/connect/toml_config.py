"""Our server in a client's TOML settings. Broken or misshapen text is a ValueError."""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import Table

from palace_core.agents.connect.clients import SERVER
from palace_core.agents.connect.json_config import members
from palace_core.agents.connect.paragraphs import append_paragraph, cut_paragraph, newline_of


def server_in(text: str, key: str) -> dict[str, Any]:
    """Return our server's entry; empty if there is none."""
    return members(members(parse(text).get(key)).get(SERVER))


def add_server(text: str, key: str, entry: dict[str, object]) -> str:
    """Return `text` with our server's entry. Fields that the user added, such as `env`, stay."""
    wanted = parse(text)
    servers = wanted.setdefault(key, {})
    if not isinstance(servers, dict) or not isinstance(servers.get(SERVER, {}), dict):
        raise ValueError(f"{key} must be a table of tables")
    is_new = SERVER not in servers
    changed = {field: value for field, value in entry.items() if servers.get(SERVER, {}).get(field) != value}
    servers.setdefault(SERVER, {}).update(entry)
    # At the end it disturbs nothing. Next to the other servers it would part a comment from its table.
    if is_new and _means(
        appended := append_paragraph(text, tomlkit.dumps({key: {SERVER: entry}})), wanted, key
    ):
        return appended
    document: Any = tomlkit.parse(text)
    if is_new:
        document[key][SERVER] = tomlkit.inline_table()
    document[key][SERVER].update(changed)
    edited = tomlkit.dumps(document)
    if newline_of(text) == "\r\n" and not re.search(r"(?<!\r)\n", text):
        edited = re.sub(r"\r?\n", "\r\n", edited)
    return _checked(edited, wanted, key)


def remove_server(text: str, key: str) -> str:
    if SERVER not in members(parse(text).get(key)):
        return text
    wanted = parse(text)
    del wanted[key][SERVER]
    # Deleting a table would take along the comments above the next one, so its parts go one by one.
    document: Any = tomlkit.parse(text)
    _clear(document[key][SERVER])
    edited = tomlkit.dumps(document)
    header = rf"""^[ \t]*\[\s*["']?{key}["']?\s*\.\s*["']?{SERVER}["']?\s*(\.[^]\n]*)?\][^\r\n]*"""
    for match in reversed(list(re.finditer(header, edited, re.MULTILINE))):
        edited = cut_paragraph(edited, match.start(), match.end())
    if not _means(edited, wanted, key):  # it was inline, or made of dotted keys
        document = tomlkit.parse(text)
        del document[key][SERVER]
        edited = tomlkit.dumps(document)
    return _checked(edited, wanted, key)


def _clear(table: Any) -> None:
    for name in list(table) if isinstance(table, Table) else ():
        if isinstance(table[name], Table):
            _clear(table[name])
        else:
            del table[name]


def parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=str)  # NaN would never compare equal
    except RecursionError:
        raise ValueError("is nested too deeply") from None


def _means(text: str, wanted: dict[str, Any], key: str) -> bool:
    try:
        return {key: {}} | parse(text) == wanted
    except ValueError:
        return False


def _checked(text: str, wanted: dict[str, Any], key: str) -> str:
    if not _means(text, wanted, key):
        raise ValueError(
            f"{key} cannot be edited safely as it is written; give each server a [{key}.NAME] table"
        )
    return text
