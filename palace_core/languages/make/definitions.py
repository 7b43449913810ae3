"""The targets of a Makefile, each with its recipe."""

import re

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.lines import Lines

_LINE = r"(?>\\\n|.)*+"
# Blank lines, comments and conditionals may stand inside a recipe, but do not end one.
_BETWEEN = r"\n(?!\t)[ ]*+(?:#.*+|(?:ifn?eq|ifn?def|else|endif)\b.*+|(?=\n))"
_DEFINE_OR_RULE = re.compile(
    rf"^define\b(?s:.*?)(?:^endef|\Z)"
    rf"|^(?P<targets>(?![\t#])(?>\$\([^)\n]*+\)|\\\n|[^:=#\n])++)&?::?+(?![:=])(?P<rest>{_LINE})"
    rf"(?>(?>{_BETWEEN})*+\n\t{_LINE})*+"
    rf"|^(?=.){_LINE}",
    re.MULTILINE,
)
_TARGET = re.compile(r"(?!\.[A-Z_]+$)[\w.][\w./+@-]*").fullmatch  # neither special nor computed
_SETS_A_VARIABLE = re.compile(r"\s*(?:export\s+|override\s+)?[\w-]+\s*[:+?]?=").match


def extract(language: Language, text: str) -> list[Definition]:
    lines = Lines(language, text)
    return [
        lines.definition(name, "target", lines.line_at(rule.start()), lines.line_at(rule.end() - 1))._replace(
            declaration=bool(_SETS_A_VARIABLE(rule["rest"]))
        )
        for rule in _DEFINE_OR_RULE.finditer(text)
        if rule["targets"] and not re.match(r"\s*(?:ifn?eq|export|-?include|vpath)\s", rule["targets"])
        for name in re.sub(r"\$\([^)]*\)", "$", rule["targets"]).split()
        if _TARGET(name)
    ]
