from palace_core.syntax.language import TOP, Context, Conventions, Dialect, Language, Rules

_RULES = Rules(contexts=(TOP, Context("fn w() void {\n", "\n}")))
ZIG = Language(
    "zig",
    "zig",
    dialect=Dialect(block_comment=None),
    rules=_RULES,
    conventions=Conventions(inline_tests=True),
)
