"""Our marked lines in an agent's instructions file."""

import re

from palace_core.agents.connect.paragraphs import append_paragraph, cut_paragraph, newline_of

_BEGIN = "<!-- mind-palace:begin -->"
_END = "<!-- mind-palace:end -->"
# Blank lines are where Markdown formatters put them, so that formatting the file changes nothing.
_LINES = f"""{_BEGIN}

## Mind Palace

The `mind-palace` MCP server indexes this repository and keeps notes that are checked against its code.

- Begin a task with `get_context`, and resume one with `get_session_context`.
- `get_symbol` gives definitions with their callers, or a URL's handler. `search_mind_palace` finds code.
- Before you finish, `get_context` with `diff` lists callers that you missed and tests to run.
- Record what the code does not make obvious with `log_learning`, anchored to `path::Symbol`.
- A note marked `drifted` is about code that has since changed: check it, then call `review_learning`.

{_END}"""


def add(text: str) -> str:
    if not (blocks := _blocks(text)):
        return append_paragraph(text, _LINES)
    for start, end in reversed(blocks[1:]):
        text = cut_paragraph(text, start, end)
    start, end = blocks[0]
    return text[:start] + _LINES.replace("\n", newline_of(text)) + text[end:]


def remove(text: str) -> str:
    for start, end in reversed(_blocks(text)):
        text = cut_paragraph(text, start, end)
    return text


def imports(text: str, name: str) -> bool:
    """Whether a line such as `@AGENTS.md` pulls the named file in."""
    return bool(re.search(rf"^@(\./)?{re.escape(name)}[ \t\r]*$", text, re.MULTILINE))


def _blocks(text: str) -> list[tuple[int, int]]:
    marks = list(re.finditer(rf"^({_BEGIN}|{_END})[ \t]*(?=\r?$)", text, re.MULTILINE))
    if [mark[1] for mark in marks] != [_BEGIN, _END] * (len(marks) // 2):
        # Guessing where our lines stop could delete someone else's.
        raise ValueError(f"the marks {_BEGIN} and {_END} do not pair up")
    return [(begin.start(), end.end()) for begin, end in zip(marks[::2], marks[1::2], strict=True)]
