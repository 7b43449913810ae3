"""Reducing a snippet to the tokens that carry its meaning, for `fingerprint`.

`tree` flattens a syntax tree, guided by a language's `Rules` and its rewrites of `parts`. `lexer` reads the
languages that have C's tokens, and `text` takes what is left.
"""

PLACEHOLDER = "\0name"  # stands for the identifier that is being renamed
