"""Working out which declaration a reference means.

`resolver` is the way in. It uses `names` for scopes, `members` for types and modules, `calls` for the results
of calls, and `overloads` to choose among functions of one name. `values` holds the records that they share.

Nothing here names a language or a framework. What differs between languages is either a field of `Scoping`,
or a method of the plug-ins that `rules` describes and `plugins` loads.
"""
