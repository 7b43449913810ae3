from palace_core.syntax.language import TOP, Context, Dialect, Language, Numbering, Rules

_RULES = Rules(
    contexts=(
        TOP,
        Context("var (\n", "\n)"),
        Context("type (\n", "\n)"),
        Context("type W interface {\n", "\n}"),
        Context("type W struct {\n", "\n}"),
    ),
    optional_semicolons=True,
    dropped="empty_statement",
    statement_openers="([{+-*&<^",
    directives=r"//(?:go:|export |line | ?\+build ).*|#(?:cgo|include|define)\b.*",
)
_DIALECT = Dialect(shallow=True, nesting_words=(b", func(",))
_NUMBERING = Numbering("const_declaration", counter="iota", repeats=True)
GO = Language("go", "go", aliases="golang", dialect=_DIALECT, rules=_RULES, numbering=_NUMBERING)
