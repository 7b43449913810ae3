from palace_core.syntax.language import IN_CLASS, IN_METHOD, TOP, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP, IN_METHOD),
    quote_sensitive="",
    whole_expressions="argument",
    directives=r"@dart\s*=\s*\S+",
)
DART = Language("dart", "dart", rules=_RULES)
