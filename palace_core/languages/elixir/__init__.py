from palace_core.syntax.language import HASH_COMMENTS, Conventions, Language, Rules

_RULES = Rules(optional_semicolons=True, statement_openers="([{+-")
ELIXIR = Language(
    "elixir",
    "ex exs",
    dialect=HASH_COMMENTS._replace(clauses=True),
    rules=_RULES,
    conventions=Conventions(manifests=r"mix\.exs"),
)
