"""Reducing a snippet to the tokens that carry its meaning, for `normalise.fingerprint`.

`python` uses the interpreter's own syntax tree, and `c` a lexer, since macros defeat any grammar. Every other
language goes through `tree`, guided by its entry in `rules` and by `rewrites`. `text` takes what is left.
"""

PLACEHOLDER = "\0name"  # stands for the identifier that is being renamed
