from palace_core.syntax.language import HASH_COMMENTS, Language, Rules

_RULES = Rules(optional_semicolons=True, statement_openers="([{+-")
ELIXIR = Language("elixir", "ex exs", dialect=HASH_COMMENTS._replace(clauses=True), rules=_RULES)
