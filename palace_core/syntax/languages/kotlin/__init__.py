from palace_core.syntax.language import IN_CLASS, TOP, Dialect, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP),
    optional_semicolons=True,
    whole_expressions="jump_expression value_argument function_body",
    statement_openers="([{+-*:",
)
KOTLIN = Language("kotlin", "kt kts", dialect=Dialect(overruns=True), rules=_RULES)
