"""Rules for who executes and includes a Go template, and for the code that it calls."""

import re

from palace_core.syntax.application.facts import Position, Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, handler_targets
from palace_core.syntax.expressions.strings import is_known

_KEYWORDS = (
    "if",
    "else",
    "end",
    "range",
    "with",
    "define",
    "template",
    "block",
    "and",
    "or",
    "not",
    "eq",
    "ne",
)


@rule(paths=r"\.(?:html|tmpl|tpl|gohtml|gotmpl)$", words=("{{",))
def templates(file: Source) -> None:
    if file.project("go.mod") is None:
        return
    file_name = file.path.rpartition("/")[2]
    defined = list(file.find(r'\{\{-?\s*define\s+"([^"\n]+)"', in_markup=True))
    for name in {file_name, file_name.partition(".")[0]} - {name for name, _, _ in defined}:
        file.provides(f"template:{name}", Position(1), Target.whole_file())
    for name, at, _ in defined:
        file.provides(f"template:{name}", at, Target.whole_file())
    for name, at, _ in file.find(r'\{\{-?\s*(?:template|block)\s+"([^"\n]+)"', in_markup=True):
        file.consumes(f"template:{name}", at)
    for _, _, action in file.find(r"\{\{((?>[^{}]){1,2000})\}\}", in_markup=True):
        code = re.sub(rb'"[^"]*"|`[^`]*`|/\*.*', lambda skipped: b" " * len(skipped[0]), action[1])
        for word in re.finditer(rb"(?<![$\w])(?<![$\w]\.)(\.?)(\w+)|(?<=[$\w])(\.)(\w+)", code):
            name, at = (word[2] or word[4]).decode(), file.position(action.start(1) + word.start())
            if not (word[1] or word[3]) and name not in _KEYWORDS:
                file.consumes(f"tag:{name}", at)
            elif re.fullmatch(r"[A-Z][a-z]+[A-Z]\w*", name):  # a name of one word is too common to go by
                file.consumes(f"symbol:go:.{name}", at, is_certain=False)


@rule(languages="go", words=("ExecuteTemplate(", "Render(", ".HTML(", "FuncMap"))
def executed_templates(file: Source) -> None:
    for call in file.code.calls("ExecuteTemplate|Render|HTML"):
        names = [argument.text for argument in call.arguments[:3] if is_known(argument.text)]
        for name in names[:1]:
            file.consumes(f"template:{name}", call)
    for functions in file.code.named("FuncMap", "list"):
        for pair in functions.pairs:
            file.provides(f"tag:{pair.name}", pair, *handler_targets(pair.value))
