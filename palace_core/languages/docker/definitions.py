"""The stages of a Dockerfile. One without a name goes by its image's."""

import re

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.lines import Lines

_HEREDOC_OR_FROM = re.compile(
    r"""<<-?["']?(?P<tag>[A-Za-z_]\w*)(?s:.*?)(?:^[ \t]*+(?P=tag)$|\Z)|^[ \t]*#.*|\\\n"""
    r"|(?<!\\\n)^[ \t]*FROM[\s\\]+(?:--\S+[\s\\]+)*(?P<image>\S+)(?:[\s\\]+AS[\s\\]+(?P<name>\S+))?",
    re.IGNORECASE | re.MULTILINE,
)


def extract(language: Language, text: str) -> list[Definition]:
    lines = Lines(language, text)
    heads = [found for found in _HEREDOC_OR_FROM.finditer(text) if found["image"]]
    firsts = [*(lines.line_at(head.start()) for head in heads), len(lines.all) + 1]
    found = []
    for head, first, following in zip(heads, firsts, firsts[1:], strict=False):
        last = following - 1
        while last > first and lines.all[last - 1].strip()[:1] in ("", "#"):
            last -= 1
        image = re.sub(r"[:@].*", "", head["image"].rpartition("/")[2]).strip("${}")
        found.append(lines.definition(head["name"] or image or "stage", "stage", first, last))
    return found
