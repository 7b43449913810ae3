from palace_core.syntax.language import TOP, Context, Dialect, Language, Rules

_RULES = Rules(
    contexts=(Context("class W {\n", "\n}", when=r"(?i)(?:hidden |static |\[)"), TOP),
    optional_semicolons=True,
    dropped="empty_statement",
    quote_sensitive="$`\"'",
    directives=r"(?i)#(?:!|requires\b).*",
)
POWERSHELL = Language(
    "powershell",
    "ps1 psm1",
    interpreters="pwsh",
    dialect=Dialect(line_comments=(b"#",), block_comment=(b"<#", b"#>")),
    rules=_RULES,
)
