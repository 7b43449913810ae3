"""A component's symbols are those of its scripts."""

from palace_core.languages.components.scripts import script_of
from palace_core.languages.ecmascript.definitions import outline
from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition


def extract(language: Language, text: str) -> list[Definition]:
    script, code = script_of(language.name, text)
    lines, code_lines = text.encode(errors="replace").split(b"\n"), code.split(b"\n")
    found = outline(script, code)
    for index, definition in enumerate(found):
        first, last = definition.line_start - 1, definition.line_end - 1
        if not definition.columns and (lines[first], lines[last]) != (code_lines[first], code_lines[last]):
            # It shares a line with a tag, as in `<script>let count = 0</script>`.
            start = len(code_lines[first]) - len(code_lines[first].lstrip())
            found[index] = definition._replace(columns=(start, len(code_lines[last].rstrip())))
    return found
