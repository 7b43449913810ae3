"""In the shell, the space between two tokens usually matters."""

from tree_sitter import Node

from palace_core.syntax.canonical.parts import text_of
from palace_core.syntax.canonical.tree import Flattener
from palace_core.syntax.language import Rules

_PUNCTUATION = frozenset(
    {"{", "}", "(", ")", "|", "|&", "&&", "||", ";;", "&", "<", ">", ">>"}
    | {"if", "then", "elif", "else", "fi", "while", "until", "in", "do", "done", "esac"}
)
_WORDS = ("array", "command_substitution", "process_substitution")  # their `)` ends a word


class _Flattener(Flattener):
    @staticmethod
    def _trimmed(rules: Rules, snippet: str) -> str:
        return snippet

    def _is_literal(self, kind: str) -> bool:
        return kind != "subshell" and super()._is_literal(kind)

    def _token(self, node: Node) -> str:
        return text_of(node) if node.type == "number" else super()._token(node)

    def _spacing(self, previous: Node, node: Node) -> str | None:
        between = self._source[previous.end_byte : node.start_byte].replace(b"\\\n", b"")
        breaks = b"\n" in between or b";" in between
        if _is_free_spacing(previous, node, breaks):
            return None
        return "\0break" if breaks else "\0space" if between else None


def _is_free_spacing(previous: Node, node: Node, breaks: bool) -> bool:
    """Whether the shell reads two tokens alike with or without space or a line break between them."""
    if breaks and node.type in ("<", ">", ">>"):
        return False
    if previous.type == ")" and previous.parent and previous.parent.type in _WORDS:
        return node.type in _PUNCTUATION and node.type not in ("{", "(")
    return previous.type in _PUNCTUATION or node.type in _PUNCTUATION


tokens = _Flattener.tokens
