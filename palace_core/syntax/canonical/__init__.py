"""Reducing a snippet to the tokens that carry its meaning, for `fingerprint`.

`tree` flattens a syntax tree, guided by a language's `Rules` and rewrites. `text` takes what is left.
"""

PLACEHOLDER = "\0name"  # stands for the identifier that is being renamed
