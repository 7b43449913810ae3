"""A snippet of a component's script is read as TypeScript. One of its markup is left to be read as text."""

from palace_core.languages.ecmascript import TSX, TYPESCRIPT, canonical as script
from palace_core.syntax.language import Language


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    if snippet.lstrip().startswith(("<", "{")):
        return None
    return script.tokens(TYPESCRIPT, snippet, rename) or script.tokens(TSX, snippet, rename)
