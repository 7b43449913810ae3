"""Reading a long query as a bug report: its title, its own words, its code and the errors that it quotes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.fences import markdown_lines

_TITLE_WORDS = 24
_TITLE_LENGTH = 300  # characters
_MOST_MESSAGES = 4
_SENTENCE = 10  # words; a line with so many is no answer about the reporter's machine
_LABEL = 3  # words; a heading with no more is the form's, not the reporter's

# Comments, images, links' targets and encoded data.
_UNREAD = r"<!--.*?(?:-->|\Z)|<(?:img|/?details|/?summary)[^<>]*>|https?://\S+|[A-Za-z0-9+/=]{60,}"
_HEADING = r"#{2,6} (.*)|\*\*([^*]+)\*\*:?|([A-Z][a-zA-Z ]{2,25}):"
_MACHINE = r"\b(versions?|environment|system|os|platform|desktop|browser|dependencies)\b"
# A ticked box, an empty answer, or a short line that gives a version.
_FORM = (
    r"[-*] \[[ xX]\].*|_No response_|(?:\S+\s+){0,3}?\S*?(?<![\d.])\d+\.\d+\.\d+(?!\.?\d)\S*(?:\s+\S+){0,2}"
)
_VERSION = r"[-= v]\d+\.\d+"
_TRACE = r"Traceback \(|File \"|at \S+ ?\(|at \S+:\d|goroutine \d|\S+:\d+(?::in | \+0x)|#\d+ "
_MESSAGE = r"(?i)(?:error|exception|panic|fatal|warning|failed)\]?: +(\S.{8,200})"
_QUOTED = r"[\"`]([A-Za-z][^\"`\n]{12,160})[\"`]"


class Report(NamedTuple):
    title: str
    prose: str  # without the title
    code: str  # and output, each distinct line once
    messages: tuple[str, ...]  # what the program may have printed, word for word


def read_report(text: str) -> Report:
    """Split an issue report into title, prose, code and error messages, without its form's boilerplate."""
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
    about_machine = False
    for number, (raw, role, _) in enumerate(markdown_lines(text.strip("\r\n").splitlines())):
        if role in ("opening", "closing"):
            continue
        line, fenced = raw.strip(), role == "code"
        if not fenced and (heading := re.fullmatch(_HEADING, line)):
            said = "".join(filter(None, heading.groups())).lower()
            is_asked = len(re.findall(r"\w+", said)) <= _LABEL or "?" in said or said.startswith("describe")
            about_machine = is_asked and re.search(_MACHINE, said) is not None
            if not is_asked:
                yield line, False
        elif line and not (number and _is_form(line, about_machine)):
            indented = number > 0 and raw.startswith(("    ", "\t"))
            yield line, fenced or indented or re.match(_TRACE, line) is not None


def _is_form(line: str, about_machine: bool) -> bool:
    if re.search(_MESSAGE, line):
        return False
    words = len(line.split())
    is_list_of_packages = len(re.findall(_VERSION, line)) > max(2, words // 4)
    if is_list_of_packages or (about_machine and words < _SENTENCE):
        return True
    return len(line) < 120 and re.fullmatch(_FORM, line) is not None


def _first_sentence(line: str) -> tuple[str, str]:
    """Split a line into a title and the rest. A short line is all title; a long one ends at a sentence."""
    words = line[:_TITLE_LENGTH].split(" ")
    ends = (n + 1 for n in range(4, _TITLE_WORDS) if words[n].endswith((".", "?", "!")))
    title = " ".join(words[: next(ends, _TITLE_WORDS)] if len(words) > _TITLE_WORDS else words)
    return title, line[len(title) :]
