"""Making Objective-C parsable without a preprocessor, by overwriting Apple's macros."""

import re

from tree_sitter import Node

from palace_core.languages.c.declarators import read_declarator
from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.matches import Matches
from palace_core.syntax.outline.nesting import Outline
from palace_core.syntax.outline.text import SPACES

_ENUM = re.compile(rb"typedef\s+(?:NS|CF)_(?:\w+_)?(?:ENUM|OPTIONS)\s*\([^,()]*,\s*(\w+)\s*\)")
_ANNOTATION = re.compile(
    rb"\b(?:NS_(?!ENUM|OPTIONS)|API_|UI_APPEARANCE_|FOUNDATION_EX|UIKIT_EX)[A-Z_]+"
    rb"(?:\((?>[^()]|\([^()]*+\))*+\))?"
)


class _Matches(Matches):
    def _declared(self, node: Node, declarator: Node, kind: str) -> tuple[str, str]:
        if kind == "property":
            words = re.findall(r"(?<=\^)\w+|\w+(?=\s*\Z)", self._text(declarator))
            return words[0] if words else "", kind
        path, kind, declared_only = read_declarator(node, declarator, kind, self._source)
        if declared_only:
            self.declarations.add(node.id)
        return path, kind


def extract(language: Language, text: str) -> list[Definition]:
    source = text.encode(errors="replace")
    code = _ANNOTATION.sub(lambda found: found[0].translate(SPACES), _ENUM.sub(_plain_enum, source))
    found = Outline(language, source, code, _Matches).definitions()
    lines = text.split("\n")
    # These have no body that would end their signatures.
    return [
        definition._replace(signature=" ".join(lines[definition.line_start - 1].split())[:200].rstrip(" {"))
        if definition.signature.startswith(("@interface", "@implementation", "@protocol"))
        else definition
        for definition in found
    ]


def _plain_enum(found: re.Match[bytes]) -> bytes:
    """Rewrite `typedef NS_ENUM(int, Door)` as `enum Door`, padded so that the name stays in place."""
    before, after = found[0][4 : found.start(1) - found.start()], found[0][found.end(1) - found.start() :]
    return b"enum" + before.translate(SPACES) + found[1] + after.translate(SPACES)
