"""The original tool's command lines, rewritten as ours."""

from typing import NamedTuple


class _Older(NamedTuple):
    name: str
    ours: str
    when: str = ""  # a flag that must be there for this row to apply, and is dropped
    flags: tuple[tuple[str, str], ...] = ()  # theirs and ours; ours is empty where it is only accepted
    then: str = ""  # a second command, run if the first succeeds
    positionals: bool = True


_SEARCH = (("--fuzzy", ""),)
_TABLE = (
    _Older("check", "verify", when="--collect", then="collect"),
    _Older("check", "verify"),
    _Older("explore", "rooms", when="--rooms"),
    _Older("explore", "collect", when="--full", flags=_SEARCH),
    _Older("explore", "ask", flags=_SEARCH),
    _Older("query", "ask", flags=_SEARCH),
    _Older("store", "learn", flags=(("--as", "--kind"), ("--direct", ""))),
    _Older("brief", "status", positionals=False),
    _Older("stats", "status"),
    _Older("mcp-config", "connect", flags=(("--for", ""), ("--install", ""))),
    _Older("collect", "collect", flags=(("--allow-stale", ""),)),
    _Older("init", "init", flags=(("--no-scan", ""),)),
)


def translate(arguments: list[str]) -> list[list[str]]:
    """The command lines to run in turn. One that is not an older form comes back as it is."""
    name, *rest = arguments
    row = next((row for row in _TABLE if row.name == name and (not row.when or row.when in rest)), None)
    if row is None:
        return [arguments]
    cut = rest.index("--") if "--" in rest else len(rest)
    renamed = dict(row.flags) | ({row.when: ""} if row.when else {})
    words: list[str] = []
    for word in rest[:cut]:
        flag, _, value = word.partition("=")
        words += filter(None, (renamed[flag], value)) if flag in renamed else [word]
    if not row.positionals:
        words = _only(words, ("--root",)) + [word for word in words if word in ("--json", "--help")]
    steps = [[row.ours, *words, *rest[cut:]]]
    return [*steps, [row.then, *_only(words, ("--root", "--diff"))]] if row.then else steps


def _only(words: list[str], flags: tuple[str, ...]) -> list[str]:
    """Those flags, with their values."""
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if before in flags or word.partition("=")[0] in flags]
