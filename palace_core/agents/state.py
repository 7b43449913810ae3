"""Small, disposable files in the user's folder, which outlive one run of the hook.

They are kept apart from the databases so that the hook can read them without importing the core. Losing one
costs a warning at most, so no failure here is an error.
"""

import contextlib
import json
import os
import time
import zlib
from pathlib import Path
from typing import Any

from palace_core.files import replace_file, user_folder

PROBE = "PalaceCheck"  # the name of the client and of the event that `palace connect --check` sends
_DAYS_KEPT = 30


def load(*key: object) -> dict[str, Any]:
    """Return what was saved under this key; empty if nothing was."""
    try:
        saved_key, value = json.loads(_file(key).read_bytes())
    except (OSError, ValueError, TypeError):
        return {}
    return value if saved_key == list(map(str, key)) and isinstance(value, dict) else {}


def save(value: dict[str, Any], *key: object) -> None:
    file = _file(key)
    draft = file.with_suffix(f".{os.urandom(6).hex()}")
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps([list(map(str, key)), value]))
        replace_file(draft, file)


def delete(*key: object) -> None:
    with contextlib.suppress(OSError):
        _file(key).unlink()


def prune() -> None:
    """Delete the files that have not been written for a month."""
    oldest = time.time() - _DAYS_KEPT * 86400
    with contextlib.suppress(OSError), os.scandir(_file(()).parent) as entries:
        for entry in entries:
            if entry.stat().st_mtime < oldest:
                os.unlink(entry.path)


def hear(client: str, part: str, root: object) -> None:
    """Record that a client has just used the `server` or the `hook` in this workspace."""
    save({"at": time.time()}, "heard", client, part, root)


def last_heard(client: str, part: str, root: object) -> float | None:
    return load("heard", client, part, root).get("at")


def _file(key: tuple[object, ...]) -> Path:
    text = ascii(list(map(str, key))).encode()
    return user_folder() / "agents" / f"{zlib.crc32(text):08x}{zlib.adler32(text):08x}.json"
