"""The hook's words on broken code, and on the requests in a prompt."""

import re

from palace_core import Break, Breakage, Symbol
from palace_core.present.agent_text import row_line
from palace_core.present.code import code_row
from palace_core.present.parts import first_few
from palace_core.text import one_line, plural, shorten, shorten_start

_MOST_LINES = 12  # over all breaks
_MOST_BREAKS = 5
_MOST_REQUESTS = 10
_REQUEST = r"(?:\b(?:GET|POST|PUT|PATCH|DELETE) +)?(?:https?://[^\s/]+|\blocalhost:\d+|(?<![^\s\"'`(\[<]))/[^\s\"'`<>)\]]*"


def break_key(broken: Break) -> str:
    """Return the key by which a break counts as told."""
    return f"broke {broken.path} {broken.name} {broken.signature}"


def breakage_lines(breakage: Breakage) -> list[str]:
    lines = []
    shown, rest = breakage.breaks[:_MOST_BREAKS], breakage.breaks[_MOST_BREAKS:]
    for broken in shown:
        # In a file with a broken call, the import goes without saying.
        calling = {use.path for use in broken.uses if use.via != "import"}
        uses = [use for use in broken.uses if use.via != "import" or use.path not in calling]
        listed, unlisted = uses[: _MOST_LINES // len(shown)], uses[_MOST_LINES // len(shown) :]
        lines.append(one_line(f"Mind Palace: {_headline(broken)}:"))
        lines += [f"- {row_line(code_row(use))}" for use in listed]
        if unlisted:
            paths = first_few(dict.fromkeys(use.path for use in unlisted), 4)
            lines.append(one_line(f"- {plural(len(unlisted), 'more line')} in {paths}"))
    if rest:
        names = first_few((broken.name or broken.path for broken in rest), 8)
        lines.append(one_line(f"Also still in use as they were: {names}."))
    if lines and (rest or not breakage.complete):
        lines.append("There may be more. get_context with diff HEAD lists the callers.")
    if lines and breakage.tests:
        lines.append(one_line(f"Tests to run: {', '.join(breakage.tests)}"))
    return lines


def requests_in(prompt: str) -> list[str]:
    """Return the URLs and requests in a prompt, ignoring a slash command at its start."""
    text = re.sub(r"^\s*/[\w:-]+(?!\S)", "", prompt)
    found = (match.rstrip(".,;:!?") for match in re.findall(_REQUEST, text))
    return [request for request in dict.fromkeys(found) if 1 < len(request) < 2000][:_MOST_REQUESTS]


def handler_line(route: str, handler: Symbol) -> str:
    place = f"{handler.path}:{handler.line_start}"
    name = "" if handler.kind in ("route", "file") else f"{shorten_start(handler.qualified, 80)}, "
    return one_line(f"Mind Palace: in this repository, {shorten(route, 120)} is handled by {name}{place}.")


def _headline(broken: Break) -> str:
    name, now = shorten_start(broken.name, 80), shorten(broken.signature, 160)
    if broken.change == "route":
        return f"the route {name} is {f'now {now}' if now else 'gone'}, but these lines still request it"
    if broken.change == "signature":
        return f"{name} in {broken.path} is now `{now}`, which these lines no longer fit"
    if not name:
        return f"{broken.path} is gone, but these lines still import it"
    return f"{name} is gone from {broken.path}, but these lines still use it"
