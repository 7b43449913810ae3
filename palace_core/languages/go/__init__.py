from palace_core.syntax.language import TOP, Context, Conventions, Dialect, Language, Numbering, Rules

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
_CONVENTIONS = Conventions(
    manifests=r"go\.mod", test_name=r"[tT]est|(Benchmark|Example|Fuzz)([A-Z_]|$)", needs_test_file_name=True
)
GO = Language(
    "go",
    "go",
    aliases="golang",
    dialect=_DIALECT,
    rules=_RULES,
    numbering=_NUMBERING,
    conventions=_CONVENTIONS,
)
