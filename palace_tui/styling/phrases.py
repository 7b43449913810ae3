"""Small pieces of styled text."""

import time
from collections.abc import Iterable
from datetime import datetime

from palace_core.present.parts import Span
from palace_tui.styling.runs import Part

FOLDER = "muted folder"  # the first part of a row to give way when space is short
GAP = ("  ", "")  # between a label and its detail
VERDICTS = {
    "fresh": ("✓", "good"),
    "drifted": ("▲", "warn"),
    "orphaned": ("✗", "bad"),
    "unanchored": ("○", "muted"),
    "unknown": ("?", "warn"),
    "retired": ("–", "faint"),
}
STATUSES = {"modified": "warn", "added": "good", "deleted": "bad"}
_ROLE_STYLES = {"name": "function", "id": "number"}
_UNITS = ((31_536_000, "y"), (86_400, "d"), (3_600, "h"), (60, "m"))


def now() -> float:
    return time.time()


def joined(*parts: Part | None) -> list[Part]:
    """Return the parts that are not empty, with dots between them."""
    present = [part for part in parts if part and part[0]]
    return [piece for part in present for piece in ((" · ", "faint"), part)][1:]


def place(path: str, line: int | None = None, *, style: str = "") -> list[Part]:
    folder, slash, name = path.rpartition("/")
    return [(folder + slash, FOLDER), (name, style), (f":{line}" if line else "", "muted")]


def churn(added: int, removed: int) -> list[Part]:
    """Return the size of a change, as `+3 −1`."""
    return [
        (f"+{added}" if added else "", "good"),
        " " if added and removed else "",
        (f"−{removed}" if removed else "", "bad"),
    ]


def named(symbol: str, style: str = "function") -> list[Part]:
    """Return a qualified name as two styled parts: its owners, which may be shortened, and its name."""
    owners, dot, name = ("", "", symbol) if " " in symbol else symbol.rpartition(".")
    return [(owners + dot, FOLDER), (name, style)]


def without_namespace(symbol: str) -> str:
    """Return a qualified name with only its nearest owner."""
    return symbol if " " in symbol or "/" in symbol else ".".join(symbol.split(".")[-2:])


def telling_part(name: str, names: Iterable[str], width: int) -> str:
    """Return a name in `width` characters, keeping the part that tells it from the other names."""
    if len(name) <= width:
        return name
    others = [other for other in names if other != name]
    shared = sum(any(other.startswith(name[:end]) for other in others) for end in range(1, len(name) + 1))
    if shared < width - 3:
        return name[: width - 1] + "…"
    start = min(max(shared - 2, 1), len(name) - width + 1)
    rest = name[start:]
    return f"…{rest}" if len(rest) < width else f"…{rest[: width - 2]}…"


def styled(span: Span) -> tuple[str, str]:
    """Return one of the presenter's spans in the theme's style for its tone, or else for its role."""
    return span.text, _ROLE_STYLES.get(span.role, "") if span.tone == "plain" else span.tone


def badge(verdict: str) -> tuple[str, str]:
    sign, style = VERDICTS[verdict]
    return f"{sign} {verdict}", style


def bar(share: float, width: int, style: str) -> list[Part]:
    filled = max(0, min(width, round(share * width)))
    return [("━" * filled, style), ("━" * (width - filled), "border")]


def ago(moment: float | str) -> str:
    """Return `5m ago` or the like, for seconds since 1970 or an ISO 8601 time."""
    try:
        seconds = now() - (datetime.fromisoformat(moment).timestamp() if isinstance(moment, str) else moment)
    except ValueError:
        return ""
    return next((f"{int(seconds // unit)}{name} ago" for unit, name in _UNITS if seconds >= unit), "just now")


def size(count: float) -> str:
    for unit in ("bytes", "KB", "MB"):
        if count < 1000:
            return f"{count:.{0 if unit == 'bytes' or count >= 10 else 1}f} {unit}"
        count /= 1000
    return f"{count:.1f} GB"
