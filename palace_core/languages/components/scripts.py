"""Finding the scripts in a component."""

import re

from palace_core.syntax.language import Language
from palace_core.syntax.languages import LANGUAGES
from palace_core.syntax.outline.text import SPACES

_ATTRIBUTES = rb"""(?>[^>"']++|"[^"]*+"|'[^']*+')*+"""  # `generic="T extends Map<K, V>"` holds a `>`
_COMMENT_OR_SCRIPT = re.compile(
    rb"<!--.*?(?:-->|\Z)|<script(?P<attributes>\s%s)?(?:(?<!/)>|\Z)(?P<code>.*?)(?:</script\s*>|\Z)"
    % _ATTRIBUTES,
    re.DOTALL,
)
_FRONT_MATTER = re.compile(rb"\s*+---(.*?)^---", re.DOTALL | re.MULTILINE)
_LANG = re.compile(rb"""\b(?:lang|type)\s*=\s*["']?([\w/+-]+)""")
_LANGUAGES = {
    **dict.fromkeys((b"js", b"jsx", b"module", b"text/javascript", b"application/javascript"), "javascript"),
    **dict.fromkeys((b"ts", b"typescript", b"text/typescript"), "typescript"),
    b"tsx": "tsx",
}


def script_of(language: str, text: str) -> tuple[Language, bytes]:
    """Return the language of a component's scripts, and the file's bytes with all but the scripts blanked."""
    source = text.encode(errors="replace")
    code = bytearray(source.translate(SPACES))
    written_in = {"typescript" if language == "astro" else "javascript"}
    front = _FRONT_MATTER.match(source) if language == "astro" else None
    spans = [front.span(1)] if front else []
    for found in _COMMENT_OR_SCRIPT.finditer(source, front.end() if front else 0):
        lang = _LANG.search(found["attributes"] or b"")
        if found["code"] and (name := _LANGUAGES.get(lang[1] if lang else b"js")):
            written_in.add(name)
            spans.append(found.span("code"))
    for start, end in spans:
        code[start:end] = source[start:end]
    widest = next(name for name in ("tsx", "typescript", "javascript") if name in written_in)
    return LANGUAGES[widest], bytes(code)
