"""What one file says about names: its scopes, what each binds, and every reference.

A language describes its syntax in `references.scm`, with the captures that `captures` lists, and how its
names are looked up in `references.py` (a `scoping.Scoping`). `building` and `terms` turn the captures into
`facts`. A language with no such query gets `words`. The way in is `syntax.referencing`.

Nothing here looks at a second file: that is the job of `palace_core.graph`.
"""
