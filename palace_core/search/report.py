"""Reading a long query as a bug report: its title, its own words, its code and the errors that it quotes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TITLE_WORDS = 24
_MOST_MESSAGES = 4
_LONGEST_LINE = 2000  # characters; the rest of a longer one is data

# Comments, images, links' targets and encoded data.
_UNREAD = r"<!--.*?(?:-->|\Z)|<(?:img|/?details|/?summary)[^<>]*>|https?://\S+|[A-Za-z0-9+/=]{60,}"
_HEADING = r"#{2,6} .*|\*\*[^*]+\*\*:?"
_ENVIRONMENT = r"(?i)\b(versions?|environment|operating system|os|platform|desktop|browsers?|dependencies)\b"
# A ticked box, an empty answer, or a short line that gives a version.
_FORM = r"[-*] \[[ xX]\].*|_No response_|[-*\s]*(?:\S+\s+){0,2}?\S*?\d+\.\d+\.\d+\S*(?:\s+\S+){0,2}"
_VERSION = r"[-= v]\d+\.\d+"
_MOST_VERSIONS = 2  # a line with more is a list of packages
_TRACE = r"Traceback \(|File \"|at \S+ ?\(|at \S+:\d|goroutine \d|\S+:\d+(?::in | \+0x)|#\d+ "
_MESSAGE = r"(?i)(?:error|exception|panic|fatal|warning|failed)\]?: +(\S.{8,200})"
_QUOTED = r"[\"`]([A-Za-z][^\"`\n]{12,160})[\"`]"


class Report(NamedTuple):
    title: str
    prose: str  # without the title
    code: str  # and output, each distinct line once
    messages: tuple[str, ...]  # what the program may have printed, word for word


def read_report(text: str) -> Report:
    """Leaves out what the form asked, and the answers about the reporter's machine."""
    prose: list[str] = []
    code: list[str] = []
    for line, is_code in _lines(re.sub(_UNREAD, " ", text, flags=re.DOTALL)):
        (code if is_code else prose).append(line)
    whole = "\n".join(dict.fromkeys(prose + code))
    errors = re.findall(_MESSAGE, whole)
    quoted = [found for found in re.findall(_QUOTED, whole) if found.count(" ") >= 2]
    # A bare traceback has no title but its error.
    opening = prose.pop(0) if prose else errors[-1] if errors else code[0] if code else text
    title, rest = _first_sentence(opening)
    messages = tuple(dict.fromkeys([*reversed(errors), *quoted]))[:_MOST_MESSAGES]
    return Report(title, "\n".join([rest, *prose]), "\n".join(dict.fromkeys(code)), messages)


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line that is worth reading, and whether it is code or output."""
    fenced = about_machine = False
    for number, raw in enumerate(text.strip("\r\n").splitlines()):
        line = raw.strip()[:_LONGEST_LINE]
        if line.startswith(("```", "~~~")) and line.count("```") < 2:
            fenced = not fenced
        elif not fenced and re.fullmatch(_HEADING, line):
            about_machine = re.search(_ENVIRONMENT, line) is not None and len(line) < 80
        elif line and not about_machine and not (number and _is_form(line)):
            indented = number > 0 and raw.startswith(("    ", "\t"))
            yield line, fenced or indented or re.match(_TRACE, line) is not None


def _is_form(line: str) -> bool:
    if len(re.findall(_VERSION, line)) > _MOST_VERSIONS:
        return True
    return len(line) < 120 and re.fullmatch(_FORM, line) is not None


def _first_sentence(line: str) -> tuple[str, str]:
    """A line that is short enough for a title, or else its start; and the rest of it."""
    words = line.split()
    if len(words) <= _TITLE_WORDS:
        return line, ""
    ends = (n + 1 for n in range(4, _TITLE_WORDS) if words[n].endswith((".", "?", "!")))
    end = next(ends, _TITLE_WORDS)
    return " ".join(words[:end]), " ".join(words[end:])
