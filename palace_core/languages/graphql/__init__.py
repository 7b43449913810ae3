from palace_core.syntax.language import HASH_COMMENTS, TOP, Context, Language, Rules

_RULES = Rules(
    contexts=(TOP, *(Context(f"{word} W {{\n", "\n}") for word in ("type", "input", "enum"))), dropped="comma"
)
GRAPHQL = Language("graphql", "graphql graphqls gql", dialect=HASH_COMMENTS, rules=_RULES)
