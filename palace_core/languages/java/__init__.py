from palace_core.syntax.language import IN_CLASS, IN_ENUM, TOP, Context, Conventions, Language, Rules

_RULES = Rules(
    contexts=(IN_CLASS, TOP, IN_ENUM, Context("record W(\n", "\n) {}"), Context("", "\n;")),
    separators=",;",
    whole_expressions="return_statement variable_declarator argument_list",
)
_CONVENTIONS = Conventions(manifests=r"pom\.xml|build\.gradle", test_mark=r"@\w*Test\b")
JAVA = Language("java", "java", rules=_RULES, conventions=_CONVENTIONS)
