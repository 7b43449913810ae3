from palace_core.syntax.language import Language, Rules

_RULES = Rules(
    whole_expressions="return_expression let_declaration arguments if_expression while_expression "
    "match_expression",
)
RUST = Language("rust", "rs", rules=_RULES)
