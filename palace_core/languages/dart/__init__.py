from palace_core.syntax.language import IN_CLASS, IN_ENUM, IN_METHOD, TOP, Context, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP, IN_METHOD, Context("class W {\n", "\n;}"), IN_ENUM),
    separators=",;",
    quote_sensitive="",
    whole_expressions="argument",
    directives=r"@dart\s*=\s*\S+",
)
DART = Language("dart", "dart", rules=_RULES)
