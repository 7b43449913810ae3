"""Working out which declaration a reference means.

`resolver` is the way in. It uses `names` for scopes, `members` for types, `calling` for the results of
calls, and `modules` for imports.
"""
