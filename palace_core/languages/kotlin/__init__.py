from palace_core.syntax.language import IN_CLASS, TOP, Context, Conventions, Dialect, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP, Context("enum class W {\n", "\n}")),
    separators=",",
    optional_semicolons=True,
    whole_expressions="jump_expression value_argument function_body",
    statement_openers="([{+-*:",
)
_CONVENTIONS = Conventions(manifests=r"build\.gradle\.kts", test_mark=r"@\w*Test\b")
KOTLIN = Language("kotlin", "kt kts", dialect=Dialect(overruns=True), rules=_RULES, conventions=_CONVENTIONS)
