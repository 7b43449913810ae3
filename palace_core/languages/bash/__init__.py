from palace_core.syntax.language import HASH_COMMENTS, Language, Rules

_RULES = Rules(optional_semicolons=True, trailing_commas=False, quote_sensitive="\\$`!\"'")
BASH = Language(
    "bash",
    "sh bash zsh ksh bats",
    file_names=".bashrc .zshrc",
    interpreters="sh bash zsh",
    aliases="shell",
    dialect=HASH_COMMENTS,
    rules=_RULES,
)
