"""Preferences: `palace.jsonc` first, then the user's `settings.jsonc`, then defaults."""

import os
import re
from pathlib import Path
from typing import Any

from palace_core import jsonc
from palace_core.errors import ConfigError
from palace_core.files import user_folder, write_atomic
from palace_core.jsonc.document import CuratedDocument
from palace_core.record import Record, replace
from palace_core.workspace.records import Problem, as_problem

MAX_LIMIT = 1000
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_HUB_MODEL = r"\w[\w.-]*/\w[\w.-]*(@\w[\w.-]*)?"
_MODEL_FORMS = (
    'must be "off", a model\'s OWNER/NAME on the Hugging Face hub, or the absolute path of a folder'
)


class Settings(Record):
    """The preferences in force. A file that has one of the `problems` counts for nothing."""

    theme: str = "dark"
    auto_sync: bool = True
    auto_sync_delay: int = 500  # milliseconds
    limit: int = 10
    keys: tuple[tuple[str, str], ...] = ()  # an action's id and its keys
    problems: tuple[Problem, ...] = ()
    from_project: tuple[str, ...] = ()  # the fields that `palace.jsonc` sets
    model: str = DEFAULT_MODEL  # or a folder, or "off"; a repository cannot set it


def load_settings(project: CuratedDocument) -> Settings:
    settings, problems = Settings(), []
    path = _user_file()
    try:
        if path.exists():
            user = CuratedDocument.read(path, str(path))
            settings = replace(settings, **_given(user), keys=_keys(user), model=_model(user))
    except ConfigError as error:
        problems.append(as_problem(error))
        settings = replace(settings, model="off")  # the broken file may forbid the download
    if named := os.environ.get("PALACE_MODEL", "").strip():
        settings = replace(settings, model=_as_model(named) or "off")
        if not _as_model(named):
            problems.append(as_problem(ConfigError("PALACE_MODEL", None, _MODEL_FORMS)))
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


def _model(document: CuratedDocument) -> str:
    given = document.get("search.model")
    if given is None or isinstance(given, bool):
        return "off" if given is False else DEFAULT_MODEL
    if model := _as_model(document.text("search.model")):
        return model
    raise document.wrong("search.model", _MODEL_FORMS)


def _as_model(given: str) -> str | None:
    """Return a valid model setting ("off", an absolute folder or a hub name), or None for anything else."""
    if given.lower() == "off":
        return "off"
    is_folder = "\0" not in given and os.path.isabs(os.path.expanduser(given))
    return given if is_folder or re.fullmatch(_HUB_MODEL, given, re.ASCII) else None


def _keys(document: CuratedDocument) -> tuple[tuple[str, str], ...]:
    table = document.table("keys")
    if not all(isinstance(keys, str) for keys in table.values()):
        raise document.wrong("keys", 'must give each action its keys as one string, such as "ctrl+e,f4"')
    return tuple(table.items())
