"""How code connects: which definition each reference means, and what follows from that.

`codebase` loads each file's facts. `resolver` says what a reference means, with `names` for scopes, `members`
for types and `modules` for imports. `uses` searches for the references to a definition, and `guessing`
judges those that cannot be resolved. `hierarchy`, `impact` and `dependencies` build on them.
`service.Graph` is the way in, and `lookup` finds the symbols that a location names.
"""
