"""JavaScript, TypeScript and TSX."""

from palace_core.syntax.language import (
    IN_CLASS,
    TOP,
    Context,
    Conventions,
    Dialect,
    Language,
    Numbering,
    Rules,
)

_NOT_A_STATEMENT = r"(?!(?:export|import|const|let|var|class|interface|type|(?:async\s+)?function)\s+[\w*{])"
# After a function, a slash divides in an argument and starts a regular expression at the top.
_A_FUNCTION = r"(?:async\s+)?function\b(?!(?s:.*)[}/]\s*(?<!/)/[^/*>])"
# Some layouts of a type also parse as a value, and some do not. So a type is tried first.
_A_TYPED_FIELD = r"""[\w$'"]+\s*:(?!(?s:.*)=>)"""

_RULES = Rules(
    # An argument and an object come first, since what parses there does so with or without its comma.
    contexts=(
        Context("w(\n", "\n)", when=_A_FUNCTION),
        Context("w\n", when=r"\??\.[^\W\d]"),  # a link in a chain of calls
        IN_CLASS._replace(when=_A_TYPED_FIELD),
        Context("({\n", "\n})", when=_NOT_A_STATEMENT),
        TOP,
        IN_CLASS,
        Context("interface W {\n", "\n}"),
        Context("enum W {\n", "\n}"),
    ),
    optional_semicolons=True,
    separators=",;",
    quote_sensitive="",
    directives=r"#!.*|///\s*<\w.*|@ts-(?:ignore|expect-error|nocheck|check)|[@#]__[A-Z_]+__|@jsx\w*\s+\S+"
    r"|\bwebpack[A-Z]\w+:[^*]*|@vite-ignore|@(?:vi|jest-|vitest-)environment\s+\S+|@ngInject",
)
_DIALECT = Dialect(owners_are_types=True)
_CONVENTIONS = Conventions(manifests=r"package\.json", folder_modules="index")
TSX = Language(
    "tsx",
    "tsx",
    queries=("typescript.scm", "definitions.scm"),
    dialect=_DIALECT,
    rules=_RULES,
    numbering=Numbering("enum_body"),
    conventions=_CONVENTIONS,
)
TYPESCRIPT = TSX._replace(name="typescript", extensions="ts mts cts", interpreters="ts-node tsx deno bun")
JAVASCRIPT = TSX._replace(
    name="javascript",
    numbering=None,
    extensions="js jsx mjs cjs",
    interpreters="node nodejs zx",
    queries=("javascript.scm", "definitions.scm"),
)
