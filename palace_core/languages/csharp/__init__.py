from palace_core.syntax.language import (
    IN_CLASS,
    IN_ENUM,
    IN_METHOD,
    TOP,
    Context,
    Conventions,
    Dialect,
    Language,
    Numbering,
    Rules,
)

_RULES = Rules(
    contexts=(IN_CLASS, TOP, IN_METHOD, IN_ENUM, Context("", "\n;")),
    separators=",;",
    whole_expressions="return_statement variable_declarator arrow_expression_clause if_statement",
)
_DIALECT = Dialect(chains="member_access_expression invocation_expression")
_CONVENTIONS = Conventions(
    manifests=r"[^/]*\.csproj", test_mark=r"\[(\w+\.)*(Fact|Theory|Test|TestCase|TestMethod)\b"
)
CSHARP = Language(
    "csharp",
    "cs csx",
    aliases="c#",
    dialect=_DIALECT,
    rules=_RULES,
    numbering=Numbering("enum_member_declaration_list"),
    conventions=_CONVENTIONS,
)
