from palace_core.syntax.language import IN_CLASS, IN_ENUM, TOP, Context, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP, IN_ENUM, Context("record W(\n", "\n) {}"), Context("", "\n;")),
    separators=",;",
    whole_expressions="return_statement variable_declarator argument_list",
)
JAVA = Language("java", "java", rules=_RULES)
