"""Filling the slots of a pattern, such as `{@controller}`, which only the routes below it can tell."""

import re
from collections.abc import Mapping

from palace_core.graph.application.route_table import UNKNOWN_PART

_SLOT = r"\{@([^{}=]+)(?:=([^{}]*))?\}"


def with_values(path: str, values: Mapping[str, str], hyphenates: bool = False) -> str:
    """Return a pattern with its slots filled. A last segment that has its default value becomes optional."""

    def value_of(slot: re.Match[str]) -> str:
        value = values.get(slot[1], UNKNOWN_PART)
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", value).lower() if hyphenates else value

    if "{@" not in path:
        return path
    # An empty value takes its slash, or its key in the query, with it.
    path = re.sub(
        rf"(?:/|\?\w+=){_SLOT}(?![^/?[])", lambda slot: "" if values.get(slot[1]) == "" else slot[0], path
    )
    path, mark, query = path.partition("?")
    optional_end = re.search(r"(?:\[/\{\w+\}\]){0,9}$", path)
    end = optional_end[0] if optional_end else ""
    start = path.removesuffix(end)
    while (last := re.search(f"/{_SLOT}$", start)) and values.get(last[1], "").lower() == (
        last[2] or "/"
    ).lower():
        start, end = start[: last.start()], f"[/{value_of(last)}{end}]"
    return re.sub("//+", "/", re.sub(_SLOT, value_of, start + end + mark + query))
