from palace_core.syntax.language import IN_CLASS, IN_METHOD, TOP, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP, IN_METHOD),
    whole_expressions="return_statement variable_declarator arrow_expression_clause if_statement",
)
CSHARP = Language("csharp", "cs csx", aliases="c#", rules=_RULES)
