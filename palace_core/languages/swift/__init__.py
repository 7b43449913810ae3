from palace_core.syntax.language import IN_CLASS, IN_ENUM, TOP, Context, Conventions, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, Context("protocol W {\n", "\n}"), TOP, IN_ENUM),
    optional_semicolons=True,
    statement_openers="([",
    looks_past_line_ends=True,
    directives=r"#!.*|swift-tools-version.*",
)
SWIFT = Language("swift", "swift", rules=_RULES, conventions=Conventions(test_mark=r"@Test\b"))
