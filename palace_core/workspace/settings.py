"""Preferences: `palace.jsonc` first, then the user's `settings.jsonc`, then defaults."""

from pathlib import Path
from typing import Any

from palace_core import jsonc
from palace_core.errors import ConfigError
from palace_core.files import user_folder, write_atomic
from palace_core.jsonc.document import CuratedDocument
from palace_core.record import Record, replace
from palace_core.workspace.records import Problem, as_problem

MAX_LIMIT = 1000


class Settings(Record):
    """The preferences in force. A file that has one of the `problems` counts for nothing."""

    theme: str = "dark"
    auto_sync: bool = True
    auto_sync_delay: int = 500  # milliseconds
    limit: int = 10
    keys: tuple[tuple[str, str], ...] = ()  # an action's id and its keys
    problems: tuple[Problem, ...] = ()
    from_project: tuple[str, ...] = ()  # the fields that `palace.jsonc` sets


def load_settings(project: CuratedDocument) -> Settings:
    settings, problems = Settings(), []
    path = _user_file()
    try:
        if path.exists():
            user = CuratedDocument.read(path, str(path))
            settings = replace(settings, **_given(user), keys=_keys(user))
    except ConfigError as error:
        problems.append(as_problem(error))
    try:
        given = _given(project)
        settings = replace(settings, **given, from_project=tuple(given))
    except ConfigError as error:
        problems.append(as_problem(error))
    return replace(settings, problems=tuple(problems))


def remember_theme(name: str) -> None:
    """Store the theme in the user's settings, keeping their comments."""
    from palace_core.jsonc import editing

    path = _user_file().resolve()  # the user's own file may well be a link into their dotfiles
    text = jsonc.read_text(path, str(path)) if path.exists() else ""
    jsonc.parse(text, str(path))
    write_atomic(path, editing.set_value(text, ["theme"], name).encode())


def _user_file() -> Path:
    return user_folder() / "settings.jsonc"


def _given(document: CuratedDocument) -> dict[str, Any]:
    found: list[tuple[str, Any]] = [
        ("theme", document.text("theme") or None),
        ("limit", document.number("search.limit", 1, MAX_LIMIT)),
    ]
    for prefix in ("", "vscode."):
        found.append(("auto_sync", document.flag(f"{prefix}autoSync")))
        found.append(("auto_sync_delay", document.number(f"{prefix}autoSyncDelay", 0, 600_000)))
    return {name: value for name, value in found if value is not None}


def _keys(document: CuratedDocument) -> tuple[tuple[str, str], ...]:
    table = document.table("keys")
    if not all(isinstance(keys, str) for keys in table.values()):
        raise document.wrong("keys", 'must give each action its keys as one string, such as "ctrl+e,f4"')
    return tuple(table.items())
