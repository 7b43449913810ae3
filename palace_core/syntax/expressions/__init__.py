"""Code as calls, names, strings and definitions, in the same forms for every language.

Frameworks' rules read these instead of a grammar's nodes. Each language says in its `expressions.py` which of
its nodes has which of the `forms`. `tree` finds expressions in a file, `expression` takes one apart, and
`strings` works out the text that one evaluates to. Only the nodes that a rule asks about are ever visited.
"""
