"""The headings of Markdown and reStructuredText, as symbols that span their sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.fences import markdown_lines
from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import SIGNATURE_LIMIT, Definition
from palace_core.text import shorten

_LONGEST_HEADING = 1000
_ATX = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_SETEXT = re.compile(r" {0,3}(?:=+|--+)[ \t]*")
_NOT_A_PARAGRAPH = re.compile(r" {4}|\t| *(?:[>|<]|[-*+] |\d+[.)] |[-=*_ ]+$)")
_ADORNMENT = re.compile(r"""([-=~^"'`#*+_:.<>!$%&,;?@|/\\])\1+""")
_MARKDOWN_MARKUP = re.compile(
    r"`+([^`]*)`+|!\[[^]]*\]\([^)]*\)|\[([^][]*)\](?:\([^)]*\)|\[[^]]*\])|\*\*|\{#[^}]*\}|\{/\*.*?\*/\}"
    r"|</?(?:a|b|i|br|code|em|img|kbd|small|span|strong|sub|sup)\b[^>]*>|\\([^\w\s]|_)"
)
_RST_MARKUP = re.compile(r"(?::[\w:-]+:)?`+~?([^`]*?)(?: <[^`>]*>)?`+_{0,2}|\*\*")


class _Heading(NamedTuple):
    level: int  # 0 for a title in front matter
    title: str
    row: int


def extract(language: Language, text: str) -> list[Definition]:
    """The headings of a `markdown` or `rst` text. A section ends before the next of its level or above."""
    lines = text.split("\n")
    found = _markdown(lines) if language.name == "markdown" else _rst(lines)
    markup = _MARKDOWN_MARKUP if language.name == "markdown" else _RST_MARKUP
    sections: list[Definition] = []
    enclosing: list[tuple[int, int]] = []  # level, index in sections

    def close(level: int, row: int) -> None:
        while row and not lines[row - 1].strip():
            row -= 1
        while enclosing and enclosing[-1][0] >= level:
            index = enclosing.pop()[1]
            sections[index] = sections[index]._replace(line_end=row)

    for level, title, row in found:
        name = shorten(markup.sub(_text_of, title[:_LONGEST_HEADING]), SIGNATURE_LIMIT)
        if not name:
            continue
        close(level, row)
        parent = sections[enclosing[-1][1]].name if enclosing else None
        signature = shorten(f"{'#' * max(level, 1)} {name}", SIGNATURE_LIMIT)
        lead = _label_row(lines, row) if language.name == "rst" else row
        enclosing.append((level, len(sections)))
        sections.append(Definition(name, "heading", signature, parent, row + 1, row + 1, lead + 1, False))
    close(0, len(lines))
    return sections


def _text_of(markup: re.Match[str]) -> str:
    return markup[markup.lastindex] if markup.lastindex else ""


def _markdown(lines: list[str]) -> Iterator[_Heading]:
    start = _front_matter_length(lines)
    for line in lines[:start]:
        if title := re.match(r"title\s*[:=]\s*(\S.*)", line):
            if title[1].strip() not in (">", ">-", "|", "|-"):
                yield _Heading(0, title[1].strip().strip("\"'"), 0)
            break
    paragraph = None  # the row at which the current plain paragraph starts
    after_blank = True
    for row, (line, role, _) in enumerate(markdown_lines(lines[start:]), start):
        bare = line.strip()
        above, paragraph = paragraph, None
        if role != "prose" or not bare:
            pass
        elif atx := _ATX.match(line):
            title_text = atx[2].rstrip()
            unclosed = title_text.rstrip("#")
            yield _Heading(len(atx[1]), unclosed if unclosed[-1:] in " \t" else title_text, row)
        elif above is not None and _SETEXT.fullmatch(line):
            yield _Heading(1 if bare[0] == "=" else 2, " ".join(lines[above:row]), above)
        else:
            if not _NOT_A_PARAGRAPH.match(line):
                paragraph = row if after_blank else above
            after_blank = False
            continue
        after_blank = True


def _front_matter_length(lines: list[str]) -> int:
    fence = lines[0].rstrip()
    if fence in ("---", "+++") and len(lines) > 1 and lines[1].strip():
        for row in range(1, len(lines)):
            if lines[row].rstrip() == fence:
                return row + 1
    return 0


def _rst(lines: list[str]) -> Iterator[_Heading]:
    styles: list[tuple[str, bool]] = []  # levels go by the order in which adornments first appear
    free = 0  # the first row that no heading has used
    for row, line in enumerate(lines):
        if row <= free or not _ADORNMENT.fullmatch(line := line.rstrip()):
            continue
        title = lines[row - 1].rstrip()
        if not title or _ADORNMENT.fullmatch(title) or len(line) < min(len(title.lstrip()), 4):
            continue
        overlined = row - 2 >= free and lines[row - 2].rstrip() == line
        first = row - 2 if overlined else row - 1
        starts_block = (
            first == free or not lines[first - 1].strip() or lines[first - 1].startswith((".. ", " "))
        )
        if not starts_block or (title[0].isspace() and not overlined):
            continue
        if (style := (line[0], overlined)) not in styles:
            styles.append(style)
        free = row + 1
        yield _Heading(styles.index(style) + 1, title, first)


def _label_row(lines: list[str], row: int) -> int:
    """The row of the `.. _label:` targets that introduce a section, or the section's own."""
    for above in range(row - 1, -1, -1):
        if lines[above].startswith(".. _") and lines[above].rstrip().endswith(":"):
            row = above
        elif lines[above].strip():
            break
    return row
