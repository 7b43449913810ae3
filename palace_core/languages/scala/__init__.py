from palace_core.syntax.language import TOP, Context, Conventions, Dialect, Language, Rules

_RULES = Rules(
    contexts=(Context("object W {\n", "\n}"), TOP),
    optional_semicolons=True,
    statement_openers="([{+-*!",
    looks_past_line_ends=True,
    directives=r"//> .*",
)
SCALA = Language(
    "scala",
    "scala sc sbt",
    dialect=Dialect(overruns=True),
    rules=_RULES,
    conventions=Conventions(test_mark=r"@\w*Test\b"),
)
