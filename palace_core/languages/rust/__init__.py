from palace_core.syntax.language import IN_ENUM, TOP, Context, Conventions, Language, Numbering, Rules

_RULES = Rules(
    contexts=(IN_ENUM, Context("struct W {\n", "\n}"), TOP),
    whole_expressions="return_expression let_declaration arguments if_expression while_expression "
    "match_expression",
)
_CONVENTIONS = Conventions(
    manifests=r"Cargo\.toml", folder_modules="mod lib", test_mark=r"#\[(\w+::)*(rs)?test\b", inline_tests=True
)
RUST = Language(
    "rust", "rs", rules=_RULES, numbering=Numbering("enum_variant_list"), conventions=_CONVENTIONS
)
