"""A Makefile's rules as words. Any other line is kept whole, since a variable keeps its spaces."""

import re

from palace_core.syntax.canonical import PLACEHOLDER
from palace_core.syntax.language import Language

_RULE = re.compile(r"([^\t:=#][^:=#]*)(::?)([^=;#$]*)(?:#.*)?").fullmatch
_WORD = re.compile(r"""(?>"(?>[^"\\]|\\.)*+"|'[^']*+'|\$\([^)]*+\)|\\.|\S)++""")


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    if "<<" in snippet or re.search(r"(?m)^(?:define|endef)\b", snippet):
        return None
    flat = []
    for line in re.sub(r"(?<=[ \t])\\\n\t?", "", snippet).split("\n"):
        if line.startswith("\t") and line.strip():
            flat += ["\t", *_WORD.findall(line), "\n"]
        elif rule := _RULE(line):
            words = [*rule[1].split(), rule[2], *rule[3].split()]
            flat += [*(PLACEHOLDER if word == rename else word for word in words), "\n"]
        elif line.strip()[:1] not in ("", "#"):
            flat += [line, "\n"]
    return flat
