from palace_core.syntax.language import IN_CLASS, TOP, Context, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP, Context("enum W {\n", "\n}")),
    whole_expressions="return_statement variable_declarator argument_list",
)
JAVA = Language("java", "java", rules=_RULES)
