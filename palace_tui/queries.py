"""Earlier queries. They are kept in the user's own folder, a file for each workspace."""

import hashlib
import os
from pathlib import Path

from palace_core.files import user_folder, write_atomic
from palace_core.text import split_lines, storable

_KEPT = 100


def earlier_queries(root: Path) -> list[str]:
    """Return this workspace's earlier queries, the latest first."""
    try:
        return split_lines(_file(root).read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return []


def remember_query(root: Path, query: str) -> None:
    queries = list(dict.fromkeys([storable(query), *earlier_queries(root)]))[:_KEPT]
    write_atomic(_file(root), "".join(f"{earlier}\n" for earlier in queries).encode())


def _file(root: Path) -> Path:
    return user_folder() / "queries" / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.txt"
