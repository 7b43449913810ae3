"""YAML, TOML and JSON, whose symbols are their upper keys."""

from palace_core.syntax.language import HASH_COMMENTS, Language

YAML = Language("yaml", "yml yaml", "data", queries=(), dialect=HASH_COMMENTS)
TOML = Language("toml", "toml", "data", queries=(), dialect=HASH_COMMENTS)
JSON = Language("json", "json jsonc json5", "data", queries=(), formatted_like="c")
