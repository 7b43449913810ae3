from palace_core.syntax.language import TOP, Context, Conventions, Dialect, Language, Rules

_RULES = Rules(
    contexts=(Context("w = {\n", "\n}", when=r"\w+\s*=\s*function"), TOP),
    optional_semicolons=True,
    dropped="empty_statement",
    quote_sensitive="",
    # Elsewhere, parentheses cut a call's results down to one.
    whole_expressions="if_statement elseif_statement while_statement",
)
LUA = Language(
    "lua",
    "lua",
    interpreters="lua luajit",
    dialect=Dialect((b"--",), (b"--[[", b"]]")),
    rules=_RULES,
    conventions=Conventions(folder_modules="init"),
)
