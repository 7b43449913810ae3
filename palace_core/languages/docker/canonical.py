"""A Dockerfile as the words of its instructions."""

import re

from palace_core.syntax.canonical import PLACEHOLDER
from palace_core.syntax.language import Language

_COMMENT = re.compile(r"^[ \t]*+(?:#(?!\s*(?:syntax|escape|check)\s*=).*+)?\n", re.MULTILINE)
_QUOTED = r""""(?>[^"\\]|\\.)*+"|'[^']*+'|\\."""
_WORD = re.compile(rf"(?>{_QUOTED}|\S)++")


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    if "<<" in snippet:  # in a here-document, every character counts
        return None
    flat = []
    for line in re.sub(r"\\[ \t]*\n", "", _COMMENT.sub("", f"{snippet}\n")).split("\n"):
        if re.search("[\"']", re.sub(_QUOTED, "", line)):  # it is unclear which spaces are in a string
            return None
        if words := _WORD.findall(line):
            if words[0].upper() == "FROM":
                words = ["AS" if word == "as" else word for word in words]
            flat += [words[0].upper(), *(PLACEHOLDER if word == rename else word for word in words[1:]), "\n"]
    return flat
