"""The cautious reading of a snippet that is not code, or that no parser understands."""

import re

from palace_core.syntax.canonical import PLACEHOLDER

_ONE_LINE_STRING = r""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'"""
# Whatever may open a string, a here-document or a YAML block that goes on over several lines.
_LONG_STRING = r"""["'`]|<<|\[=*\[|\\\\|\\[ \t]*$|[|>][-+]?[ \t]*$|[%~]\w?[({\[/|]|\[\w*\|"""


def text_tokens(snippet: str, rename: str | None, is_prose: bool) -> list[str]:
    """Return a snippet as one token, with blank space normalised where safe and `rename` as a placeholder."""
    if is_prose or not _may_hold_long_string(snippet):
        lines = (line.rstrip(" \t") for line in snippet.split("\n"))
        snippet = re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
    snippet = snippet.strip("\n")
    if not rename:
        return [snippet]
    name = rf"(?<!\w){re.escape(rename)}(?!\w)"
    pattern = name if is_prose else f"({_ONE_LINE_STRING})|{name}"
    return [re.sub(pattern, lambda found: found[0] if found.lastindex else PLACEHOLDER, snippet)]


def _may_hold_long_string(snippet: str) -> bool:
    if '"""' in snippet or "'''" in snippet:
        return True
    return re.search(_LONG_STRING, re.sub(_ONE_LINE_STRING, "_", snippet), re.MULTILINE) is not None
